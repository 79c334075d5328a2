// Package manifest reads Runtimes from files, and treats them as the API server treats new ones.
package manifest

import (
	"context"
	"errors"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/document"
)

// File is what an input holds.
type File struct {
	Runtimes []*kimv1.Runtime
	// Others names the objects of other kinds.
	Others []string
}

// Read takes documents and Lists. It reports every Runtime that would be refused, each with its fields.
func Read(ctx context.Context, r io.Reader) (File, error) {
	documents, err := document.Read(r)
	if err != nil {
		return File{}, err
	}
	var (
		file File
		errs []error
	)
	for i, source := range documents {
		var value any
		_, err = document.Decode(source, &value)
		if err == nil {
			err = file.add(ctx, value)
		}
		if err != nil && len(documents) > 1 {
			err = fmt.Errorf("document %d: %w", i+1, err)
		}
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return File{}, err
	}
	if len(file.Runtimes) == 0 {
		return File{}, errors.New("it holds no Runtime")
	}
	return file, nil
}

func (f *File) add(ctx context.Context, value any) error {
	content, _ := value.(map[string]any)
	object := &unstructured.Unstructured{Object: content}
	items, isList := value.([]any)
	if kind := object.GetKind(); kind == "List" || kind == "RuntimeList" {
		items, _ = content["items"].([]any)
		isList = true
	}
	switch kind := object.GroupVersionKind(); {
	case isList:
		var errs []error
		for i, item := range items {
			if err := f.add(ctx, item); err != nil {
				errs = append(errs, fmt.Errorf("items[%d]: %w", i, err))
			}
		}
		return errors.Join(errs...)
	case object.GetKind() == "" || object.GetAPIVersion() == "":
		return errors.New("not a Kubernetes object: it needs apiVersion and kind")
	case object.GetKind() == "Runtime":
		rt, err := admit(ctx, object)
		if err != nil {
			return fmt.Errorf("the Runtime %q is invalid:\n%w", object.GetName(), err)
		}
		f.Runtimes = append(f.Runtimes, rt)
	case kind.Group == kimv1.GroupVersion.Group && kind.Kind != "GardenerCluster":
		return fmt.Errorf("kind: %s has no kind %q; want Runtime", kind.Group, kind.Kind)
	default:
		f.Others = append(f.Others, object.GetKind()+" "+object.GetName())
	}
	return nil
}
