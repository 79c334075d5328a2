package kube

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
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
	return mapper
}
