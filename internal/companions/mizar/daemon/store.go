package daemon

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// A store is a directory with the last request of each operator. The files are not synced to disk: a file that a
// power cut has damaged is ignored, and the operators send its content again.
type store struct{ *os.Root }

const vpcsFile, peersFile = "vpcs.json", "peers.json"

func membersFile(vni daemonapi.VNI) string {
	return fmt.Sprintf("members-%d.json", vni)
}

func openStore(dir string) (store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return store{}, err
	}
	root, err := os.OpenRoot(dir)
	return store{root}, err
}

type validator interface{ Validate() error }

func load[T validator](s store, name string) (value T, found bool, err error) {
	text, err := s.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return value, false, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err == nil {
		err = value.Validate()
	}
	if err != nil {
		return value, false, fmt.Errorf("%s: %w", filepath.Join(s.Name(), name), err)
	}
	return value, true, nil
}

func save[T validator](s store, name string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := s.WriteFile(name+".new", text, 0o600); err != nil {
		return err
	}
	return s.Rename(name+".new", name)
}

// keepMembersOf removes the files of all other VPCs.
func (s store) keepMembersOf(vpcs daemonapi.VPCs) error {
	names, err := fs.Glob(s.FS(), "members-*.json")
	for _, name := range names {
		if !slices.ContainsFunc(vpcs, func(vpc daemonapi.VPC) bool { return membersFile(vpc.VNI) == name }) {
			err = errors.Join(err, s.Remove(name))
		}
	}
	return err
}

// RemoveState removes the files that a daemon has stored in a directory, and no others.
func RemoveState(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if storedFiles.MatchString(entry.Name()) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

var storedFiles = regexp.MustCompile(`^(vpcs|peers|members-\d+)\.json(\.new)?$`)
