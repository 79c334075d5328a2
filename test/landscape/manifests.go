package landscape

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/document"
)

// Manifest is an object of a user's own.
type Manifest struct {
	// File is where it came from.
	File   string
	Object *unstructured.Unstructured
}

// ReadManifests reads the YAML and JSON files in a folder and below it. The error names every bad file.
func ReadManifests(dir string) ([]Manifest, error) {
	manifests, err := readFolder(dir)
	if err == nil && len(manifests) == 0 {
		err = fmt.Errorf("%s holds no object in a file that ends in .yaml, .yml or .json", dir)
	}
	return manifests, err
}

func readFolder(dir string) (manifests []Manifest, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		var (
			found    []Manifest
			entryErr error
		)
		path := filepath.Join(dir, entry.Name())
		switch info, statErr := os.Stat(path); {
		case strings.HasPrefix(entry.Name(), "."):
		case statErr != nil:
			entryErr = statErr
		case info.IsDir():
			found, entryErr = readFolder(path)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			found, entryErr = readFile(path)
		}
		manifests, err = append(manifests, found...), errors.Join(err, entryErr)
	}
	return manifests, err
}

func readFile(path string) (manifests []Manifest, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	documents, err := document.Read(file)
	err = errors.Join(err, file.Close())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, source := range documents {
		objects, err := objectsIn(source)
		if err != nil {
			return nil, fmt.Errorf("%s: document %d: %w", path, i+1, err)
		}
		for _, object := range objects {
			manifests = append(manifests, Manifest{File: path, Object: object})
		}
	}
	return manifests, nil
}

// objectsIn takes one object or a List.
func objectsIn(source json.RawMessage) (objects []*unstructured.Unstructured, err error) {
	var head struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Name string `json:"name"`
		} `json:"metadata"`
		Items []json.RawMessage `json:"items"`
	}
	if _, err := document.Decode(source, &head); err != nil {
		return nil, err
	}
	if strings.HasSuffix(head.Kind, "List") {
		if head.Items == nil {
			return nil, errors.New("the List has no key items")
		}
		for i, item := range head.Items {
			inner, err := objectsIn(item)
			if err != nil {
				return nil, fmt.Errorf("items[%d]: %w", i, err)
			}
			objects = append(objects, inner...)
		}
		return objects, nil
	}
	if head.APIVersion == "" || head.Kind == "" || head.Metadata.Name == "" {
		return nil, errors.New("not a Kubernetes object: it needs apiVersion, kind and metadata.name")
	}
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(source); err != nil {
		return nil, err
	}
	// An object that was exported from another garden carries these, and would be refused for them.
	for _, field := range []string{"uid", "resourceVersion", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	return []*unstructured.Unstructured{object}, nil
}

// applyManifests takes them in any order. It repeats those that are refused, since one may need another
// that comes later or that admission's caches still lack, until none has been accepted for a while.
func (s *Server) applyManifests(ctx context.Context, manifests []Manifest) error {
	const patience = 5 * time.Second
	// Each has a field manager of its own, or a second part of one object would take the first one's fields away.
	owners := map[Manifest]client.FieldOwner{}
	for i, m := range manifests {
		owners[m] = client.FieldOwner(fmt.Sprint("user-", i))
	}
	for progress := time.Now(); ; {
		var (
			refused []Manifest
			errs    error
		)
		outOfPatience := time.Since(progress) > patience
		for _, m := range manifests {
			if err := s.applyManifest(ctx, m.Object.DeepCopy(), owners[m]); err != nil {
				refused, errs = append(refused, m), errors.Join(errs, fmt.Errorf("%s: the garden refuses the %s %s: %w", m.File, m.Object.GetKind(), m.Object.GetName(), err))
			} else {
				progress, outOfPatience = time.Now(), false
			}
		}
		manifests = refused
		if errs == nil || outOfPatience {
			return errs
		}
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Server) applyManifest(ctx context.Context, object *unstructured.Unstructured, owner client.FieldOwner) error {
	namespaced, err := s.IsObjectNamespaced(object)
	if err != nil {
		return err
	}
	if namespaced && object.GetNamespace() == "" {
		object.SetNamespace(ProjectNamespace)
	}
	if err := s.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), owner, client.ForceOwnership); err != nil {
		return err
	}
	if object.GroupVersionKind() != gardener.SchemeGroupVersion.WithKind("Seed") {
		return nil
	}
	// No gardenlet runs on the Seed to report that it is ready.
	seed := &gardener.Seed{}
	if err := s.Get(ctx, client.ObjectKeyFromObject(object), seed); err != nil {
		return err
	}
	seed.Status = NewSeed(seed.Name, seed.Spec.Provider.Type, seed.Spec.Provider.Region).Status
	return s.Status().Update(ctx, seed)
}
