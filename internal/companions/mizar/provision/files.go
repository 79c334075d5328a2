package provision

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"k8s.io/client-go/util/cert"
)

// checkOwner keeps one tenant's credentials from replacing those of another.
func checkOwner(dir, tenant string) error {
	certificates, err := cert.CertsFromFile(filepath.Join(dir, clientCertDir, "tls.crt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("finding out whose files %s holds: %w", dir, err)
	}
	if owner := certificates[0].Subject.CommonName; owner != tenant {
		return fmt.Errorf("%s holds the files of the tenant %s; choose another --out-dir", dir, owner)
	}
	return nil
}

func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("making the directory for the tenant's files: %w", err)
	}
	trial, err := os.MkdirTemp(dir, ".trial-")
	if err != nil {
		return fmt.Errorf("writing to the directory for the tenant's files: %w", err)
	}
	return os.Remove(trial)
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		if err := replaceFile(filepath.Join(dir, name), content); err != nil {
			return fmt.Errorf("writing the tenant's files: %w", err)
		}
	}
	return nil
}

// replaceFile never shows half a file to a program that is running from the directory. A kubelet ignores the hidden name.
func replaceFile(path string, content []byte) error {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	hidden := filepath.Join(dir, "."+name)
	if err := os.WriteFile(hidden, content, 0o600); err != nil {
		return errors.Join(err, os.RemoveAll(hidden))
	}
	return os.Rename(hidden, path)
}
