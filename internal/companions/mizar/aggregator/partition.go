package aggregator

import (
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"unique"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/relist"
)

// Partition is the way to the API server of a resource partition.
type Partition struct {
	Name   string
	Config *rest.Config
}

// A source watches one partition. Its informer keeps the Nodes while the partition is unreachable, and reports
// what has changed meanwhile once it is back.
type source struct {
	name     string
	informer cache.SharedInformer
	handler  cache.ResourceEventHandlerRegistration
	// failure is why the last request failed, if it did.
	failure atomic.Pointer[string]
}

func newSource(partition Partition, merged *nodes) (*source, error) {
	s := &source{name: partition.Name}
	s.failure.Store(new("it has not answered yet"))
	config := rest.CopyConfig(partition.Config)
	config.ContentType = runtime.ContentTypeProtobuf
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return observer{next, s} })
	client, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	nodes := cache.NewListWatchFromClient(client.RESTClient(), "nodes", metav1.NamespaceAll, fields.Everything())
	// The aggregator does not exit after a restore, since it would serve no Nodes until all partitions answer again.
	s.informer = cache.NewSharedInformer(relist.AfterFailure(relist.AfterRewind(nodes)), &corev1.Node{}, 0)
	put := func(object any) {
		if node, ok := object.(*corev1.Node); ok {
			merged.set(s.name, node.Name, node)
		}
	}
	s.handler, err = s.informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    put,
		UpdateFunc: func(_, object any) { put(object) },
		DeleteFunc: func(object any) {
			// It fails only for an object without metadata.
			if name, err := cache.DeletionHandlingObjectToName(object); err == nil {
				merged.set(s.name, name.Name, nil)
			}
		},
	})
	return s, errors.Join(err, s.informer.SetTransform(s.prepare))
}

// prepare labels a Node with its partition, and makes it smaller.
func (s *source) prepare(object any) (any, error) {
	node, ok := object.(*corev1.Node)
	if !ok {
		return object, nil
	}
	metav1.SetMetaDataLabel(&node.ObjectMeta, api.LabelPartition, s.name)
	delete(node.Annotations, api.AnnotationDuplicateIn)
	node.ManagedFields = nil
	// The names of its images are most of a Node, and most Nodes have the same ones.
	for _, image := range node.Status.Images {
		for i, name := range image.Names {
			image.Names[i] = unique.Make(name).Value()
		}
	}
	return node, nil
}

// An observer notes whether a partition answers, since an informer retries most failures without telling.
type observer struct {
	next   http.RoundTripper
	source *source
}

func (o observer) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := o.next.RoundTrip(request)
	switch {
	case err != nil:
		o.source.failure.Store(new(err.Error()))
	case response.StatusCode != http.StatusOK:
		o.source.failure.Store(new(fmt.Sprint("it answers ", response.Status)))
	default:
		o.source.failure.Store(nil)
	}
	return response, err
}
