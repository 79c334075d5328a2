package runtime

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

type runtimeIndex = kube.Index[*kimv1.Runtime]

var (
	byShoot = runtimeIndex{Name: "runtimesByShoot", Value: func(rt *kimv1.Runtime) string { return rt.Spec.Shoot.Name }}
	// byID leaves out each Runtime that is named by its ID, which spares an entry for each of KEB's.
	byID = runtimeIndex{Name: "runtimesByID", Value: func(rt *kimv1.Runtime) string {
		if rt.ID() == rt.Name {
			return ""
		}
		return rt.ID()
	}}
)

// runtimesWith returns those with a value in an index, for reading only. It adds the one that byID leaves out.
func (r *Reconciler) runtimesWith(ctx context.Context, index runtimeIndex, value string) ([]*kimv1.Runtime, error) {
	found, err := index.Lookup(ctx, r.KCP, value)
	if err != nil || index.Name != byID.Name {
		return found, err
	}
	named, err := kube.Find[kimv1.Runtime](ctx, r.KCP.Cache, kimv1.Namespace, value, client.UnsafeDisableDeepCopy)
	if named != nil && named.ID() == value {
		found = append(found, named)
	}
	return found, err
}
