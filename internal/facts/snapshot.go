package facts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Snapshot stands in for a cache during one command: it reads from the server itself, answers lists by an index, and
// slims Shoots. It asks for nothing twice, and is for one goroutine. Its objects are shared, as with UnsafeDisableDeepCopy.
type Snapshot struct {
	server    client.Client
	namespace string
	// whole names the kinds that are listed once instead of being read object by object.
	whole sets.Set[string]

	indexers map[string]toolscache.Indexers
	lists    map[string]listing
	objects  map[objectKey]client.Object
}

type listing struct {
	toolscache.Indexer
	err error
}

type objectKey struct {
	kind string
	client.ObjectKey
}

// NewSnapshot reads a namespace. For a command about many Runtimes, name the kinds of which it needs many.
func NewSnapshot(server client.Client, namespace string, wholeKinds ...string) *Snapshot {
	return &Snapshot{
		server: server, namespace: namespace, whole: sets.New(wholeKinds...),
		indexers: map[string]toolscache.Indexers{}, lists: map[string]listing{}, objects: map[objectKey]client.Object{},
	}
}

// IndexField implements client.FieldIndexer.
func (s *Snapshot) IndexField(_ context.Context, object client.Object, name string, values client.IndexerFunc) error {
	gvk, err := s.server.GroupVersionKindFor(object)
	if s.indexers[gvk.Kind] == nil {
		s.indexers[gvk.Kind] = toolscache.Indexers{}
	}
	s.indexers[gvk.Kind][name] = func(item any) ([]string, error) {
		object, _ := item.(client.Object)
		return values(object), nil
	}
	return err
}

// Know saves listing a kind of which the caller has all objects already. It comes after IndexField.
func (s *Snapshot) Know(kind string, objects []any) error {
	all := listing{Indexer: toolscache.NewIndexer(toolscache.MetaNamespaceKeyFunc, s.indexers[kind])}
	s.lists[listKey(kind, nil)] = all
	return all.Replace(objects, "")
}

func listKey(kind string, selectors []client.ListOption) string {
	return fmt.Sprint(kind, selectors)
}

// Get implements client.Reader.
func (s *Snapshot) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	gvk, err := s.server.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	found, err := s.find(ctx, gvk, key, into)
	if err != nil {
		return err
	}
	if found == nil {
		resource, _ := meta.UnsafeGuessKindToResource(gvk)
		return apierrors.NewNotFound(resource.GroupResource(), key.Name)
	}
	reflect.ValueOf(into).Elem().Set(reflect.ValueOf(found).Elem())
	return nil
}

func (s *Snapshot) find(ctx context.Context, gvk schema.GroupVersionKind, key client.ObjectKey, empty client.Object) (client.Object, error) {
	if s.whole.Has(gvk.Kind) {
		all, err := s.list(ctx, gvk)
		if err != nil {
			return nil, err
		}
		item, _, err := all.GetByKey(key.String())
		found, _ := item.(client.Object)
		return found, err
	}
	if found, asked := s.objects[objectKey{gvk.Kind, key}]; asked {
		return found, nil
	}
	found, _ := empty.DeepCopyObject().(client.Object)
	if err := s.server.Get(ctx, key, found); apierrors.IsNotFound(err) {
		found = nil
	} else if err != nil {
		return nil, err
	}
	slim(found)
	s.objects[objectKey{gvk.Kind, key}] = found
	return found, nil
}

// List implements client.Reader. It takes no option but the value of one index.
func (s *Snapshot) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	gvk, err := s.server.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	options := new(client.ListOptions).ApplyOptions(opts)
	if options.LabelSelector != nil {
		return errors.New("a Snapshot cannot list by labels")
	}
	var items []any
	if options.FieldSelector != nil {
		wanted := options.FieldSelector.Requirements()[0]
		items, err = s.byIndex(ctx, gvk, wanted.Field, wanted.Value)
	} else {
		var all toolscache.Indexer
		all, err = s.list(ctx, gvk)
		items = all.List()
	}
	objects := make([]runtime.Object, len(items))
	for i, item := range items {
		objects[i], _ = item.(runtime.Object)
	}
	return errors.Join(err, meta.SetList(into, objects))
}

func (s *Snapshot) byIndex(ctx context.Context, gvk schema.GroupVersionKind, index, value string) ([]any, error) {
	if selectors := selectorsFor(gvk.Kind, index, value); len(selectors) > 0 && !s.whole.Has(gvk.Kind) {
		some, err := s.list(ctx, gvk, selectors...)
		if err == nil {
			return some.ByIndex(index, value)
		}
		// The old operator's CRD has no field selectors.
		if !apierrors.IsBadRequest(err) {
			return nil, err
		}
	}
	all, err := s.list(ctx, gvk)
	if err != nil {
		return nil, err
	}
	return all.ByIndex(index, value)
}

// list returns the objects of a kind that match any of the selectors, or all of them.
func (s *Snapshot) list(ctx context.Context, gvk schema.GroupVersionKind, selectors ...client.ListOption) (toolscache.Indexer, error) {
	key := listKey(gvk.Kind, selectors)
	if known, asked := s.lists[key]; asked {
		return known.Indexer, known.err
	}
	if len(selectors) == 0 {
		selectors = []client.ListOption{&client.ListOptions{}}
	}
	result := listing{Indexer: toolscache.NewIndexer(toolscache.MetaNamespaceKeyFunc, s.indexers[gvk.Kind])}
	for _, selector := range selectors {
		err := kube.Each(ctx, s.server, s.emptyList(gvk), func(object client.Object) {
			slim(object)
			result.err = cmp.Or(result.err, result.Add(object))
		}, selector, client.InNamespace(s.namespace))
		if err != nil {
			result.err = fmt.Errorf("listing the %ss: %w", gvk.Kind, err)
		}
	}
	s.lists[key] = result
	return result.Indexer, result.err
}

// emptyList is unstructured for a kind without a Go type, such as AuditLog.
func (s *Snapshot) emptyList(gvk schema.GroupVersionKind) client.ObjectList {
	gvk.Kind += "List"
	if typed, unknown := s.server.Scheme().New(gvk); unknown == nil {
		list, _ := typed.(client.ObjectList)
		return list
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(gvk)
	return list
}

func slim(object client.Object) {
	if live, isShoot := object.(*gardener.Shoot); isShoot {
		byPeople := shoot.PeoplesFields(live.ManagedFields)
		shoot.Slim(live)
		live.ManagedFields = slices.Clone(byPeople)
	} else if object != nil {
		object.SetManagedFields(nil)
	}
}
