package runtime

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// byACL finds the Runtimes that have an ACL.
const byACL = "hasACL"

func hasACL(rt *kimv1.Runtime) string {
	if len(shoot.AllowedCIDRs(rt)) == 0 {
		return ""
	}
	return "true"
}

// aclChanged brings a pass for each Runtime that has an ACL.
func (r *Reconciler) aclChanged(ctx context.Context, c kube.Change[*corev1.ConfigMap], queue kube.Queue) {
	if c.Object.Name != r.Builder.Config.Kubernetes.KubeAPIServer.ACL.ConfigMapName {
		return
	}
	if _, err := r.Facts.OperatorCIDRs(ctx); err != nil {
		log.FromContext(ctx).Error(err, "Ignoring the ACL ConfigMap; the last good list stays in force")
	}
	if !c.Initial {
		r.Enqueue(ctx, queue, byACL, "true", 0)
	}
}
