package cni

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Install copies this program to where the container runtime looks for plugins, and writes the network's configuration.
func Install(binDir, confDir, socket string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self) //nolint:gosec // It is this program.
	if err != nil {
		return err
	}
	quotedSocket, err := json.Marshal(socket)
	if err != nil {
		return err
	}
	if err := replaceFile(binDir, "mizar", program, 0o755); err != nil {
		return err
	}
	// A runtime that knows only 1.0.0 reads cniVersion. One that knows GC and STATUS picks from cniVersions.
	const network = `{"name": "mizar", "cniVersion": "1.0.0", "cniVersions": ["1.0.0", "1.1.0"], "plugins": [{"type": "mizar", "socket": %s}]}` + "\n"
	return replaceFile(confDir, "10-mizar.conflist", fmt.Appendf(nil, network, quotedSocket), 0o644)
}

// replaceFile takes one step, since the runtime may read or run the file at any time.
func replaceFile(dir, name string, content []byte, mode os.FileMode) error {
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(dir, 0o750), os.WriteFile(path+".new", content, mode)); err != nil { //nolint:gosec // The directories are the user's own settings.
		return err
	}
	return os.Rename(path+".new", path)
}
