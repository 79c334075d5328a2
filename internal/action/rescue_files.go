package action

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
)

// rescueFiles keeps each Runtime as NAME.unfinished from before it is let go until it exists again, and as NAME.yaml from then on.
type rescueFiles struct{ dir string }

const unfinishedSuffix = ".unfinished"

func (f rescueFiles) path(name string) string {
	return filepath.Join(f.dir, name+unfinishedSuffix)
}

func (f rescueFiles) finishedPath(name string) string {
	return filepath.Join(f.dir, name+".yaml")
}

// save returns when the whole file is on the disk, and has been read back as the same Runtime. It may be the only copy soon.
func (f rescueFiles) save(stored *unstructured.Unstructured) error {
	text, err := document.YAML(stored.Object)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(f.dir, ".saving-")
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = checkSaved(file.Name(), stored)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), f.path(stored.GetName()))
}

func checkSaved(path string, stored *unstructured.Unstructured) error {
	saved := &unstructured.Unstructured{}
	if _, err := document.Load(path, &saved.Object); err != nil {
		return err
	}
	if !equality.Semantic.DeepEqual(saved.Object, stored.Object) {
		return errors.New("the file does not read back as the same Runtime")
	}
	return nil
}

func (f rescueFiles) load(name string) (*unstructured.Unstructured, error) {
	saved := &unstructured.Unstructured{}
	if _, err := document.Load(f.path(name), &saved.Object); err != nil {
		return nil, err
	}
	if saved.GetKind() != "Runtime" || saved.GetName() != name {
		return nil, fmt.Errorf("%s does not hold the Runtime %s", f.path(name), name)
	}
	return saved, nil
}

func (f rescueFiles) finish(name string) error {
	if err := os.Rename(f.path(name), f.finishedPath(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f rescueFiles) unfinished() ([]kimv1.Runtime, error) {
	entries, err := os.ReadDir(f.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var runtimes []kimv1.Runtime
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), unfinishedSuffix)
		if !ok {
			continue
		}
		saved, err := f.load(name)
		if err != nil {
			return nil, fmt.Errorf("%w\nThe file may be the only copy of a Runtime. Correct it, or move it out of the folder to rescue the others", err)
		}
		rt, err := typed(saved)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.path(name), err)
		}
		runtimes = append(runtimes, *rt)
	}
	return runtimes, nil
}
