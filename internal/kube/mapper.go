package kube

import (
	"net/http"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// StaticMapper knows a fixed set of kinds, which spares a client its discovery requests.
func StaticMapper(namespaced, clusterWide []schema.GroupVersionKind) meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper(nil)
	for scope, kinds := range map[meta.RESTScope][]schema.GroupVersionKind{meta.RESTScopeNamespace: namespaced, meta.RESTScopeRoot: clusterWide} {
		for _, kind := range kinds {
			mapper.Add(kind, scope)
			mapper.Add(kind.GroupVersion().WithKind(kind.Kind+"List"), scope) // A cache asks for the scope of a list.
		}
	}
	return &rememberingMapper{RESTMapper: mapper}
}

// DiscoveringMapper learns each kind from the server, once.
func DiscoveringMapper(config *rest.Config, httpClient *http.Client) (meta.RESTMapper, error) {
	mapper, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	return &rememberingMapper{RESTMapper: mapper}, err
}

// rememberingMapper keeps its answers. A cache asks at every read, and working one out costs more than the read.
type rememberingMapper struct {
	meta.RESTMapper

	answers sync.Map
}

func (m *rememberingMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	key := kind.WithVersion(strings.Join(versions, ","))
	known, _ := m.answers.Load(key)
	if mapping, ok := known.(*meta.RESTMapping); ok {
		return mapping, nil
	}
	mapping, err := m.RESTMapper.RESTMapping(kind, versions...)
	if err == nil {
		m.answers.Store(key, mapping)
	}
	return mapping, err
}
