package cni

import (
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	pluginFile   = "mizar"
	loopbackFile = "loopback"
	networkFile  = "10-mizar.conflist"
	// partialSuffix marks a file that is still being written.
	partialSuffix = ".mizar-new"
	// mainPackage is in the build information of every version of this program.
	mainPackage = "github.com/kyma-project/kim/cmd/mizar"
)

// Install copies this program to where the container runtime looks for plugins, and writes the network's configuration.
// The program also becomes the plugin loopback, unless the node has another.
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
	if err := replaceFile(binDir, pluginFile, program, 0o755); err != nil {
		return err
	}
	if err := installLoopback(binDir, program); err != nil {
		return err
	}
	// A runtime that knows only 1.0.0 reads cniVersion. One that knows GC and STATUS picks from cniVersions.
	const network = `{"name": "mizar", "cniVersion": "1.0.0", "cniVersions": ["1.0.0", "1.1.0"], "plugins": [{"type": "mizar", "socket": %s}]}` + "\n"
	return replaceFile(confDir, networkFile, fmt.Appendf(nil, network, quotedSocket), 0o644)
}

// Uninstall removes the files that Install has written. It keeps the directories, and a loopback plugin that is not Mizar's.
func Uninstall(binDir, confDir string) error {
	// The configuration goes first, so that the runtime does not call a plugin that is gone.
	network, plugin, loopback := filepath.Join(confDir, networkFile), filepath.Join(binDir, pluginFile), filepath.Join(binDir, loopbackFile)
	paths := []string{network, plugin, network + partialSuffix, plugin + partialSuffix, loopback + partialSuffix}
	foreign, err := isForeign(loopback)
	if err != nil {
		return err
	}
	if !foreign {
		paths = append(paths, loopback)
	}
	for _, path := range paths {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// installLoopback makes a copy and not a link, because an installer that copies its own loopback over a link would overwrite Mizar's plugin.
func installLoopback(binDir string, program []byte) error {
	foreign, err := isForeign(filepath.Join(binDir, loopbackFile))
	if err != nil || foreign {
		return err
	}
	return replaceFile(binDir, loopbackFile, program, 0o755)
}

// isForeign tells whether the path has something other than a copy of some version of this program.
func isForeign(path string) (foreign bool, err error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil || !info.Mode().IsRegular() {
		return true, err
	}
	file, err := os.Open(path) //nolint:gosec // The directory is the user's own setting.
	if err != nil {
		return true, err
	}
	// Only a Go program has build information.
	build, notGo := buildinfo.Read(file)
	return notGo != nil || build.Path != mainPackage, file.Close()
}

// replaceFile takes one step, since the runtime may read or run the file at any time.
func replaceFile(dir, name string, content []byte, mode os.FileMode) error {
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(dir, 0o750), os.WriteFile(path+partialSuffix, content, mode)); err != nil { //nolint:gosec // The directories are the user's own settings.
		return err
	}
	return os.Rename(path+partialSuffix, path)
}
