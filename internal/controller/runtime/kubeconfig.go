package runtime

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/status"
)

// ensureKubeconfig keeps the GardenerCluster, and waits until the kubeconfig controller has filled its Secret.
func ensureKubeconfig(ctx context.Context, p *pass) error {
	rt := p.Runtime
	spec := kimv1.GardenerClusterSpec{
		Shoot:      kimv1.ShootReference{Name: p.Live.Name},
		Kubeconfig: kimv1.Kubeconfig{Secret: kimv1.KubeconfigSecret(rt.ID())},
	}
	cluster, err := kube.Find[kimv1.GardenerCluster](ctx, p.KCP.Client, kimv1.Namespace, rt.ID())
	switch {
	case err != nil:
	case cluster == nil:
		cluster = &kimv1.GardenerCluster{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: rt.ID()}}
		p.label(cluster)
		cluster.Spec = spec
		err = p.KCP.Client.Create(ctx, cluster)
	case cluster.Spec.Shoot.Name != p.Live.Name:
		return status.Stall(kimv1.ReasonConflict, "the GardenerCluster %s is for the Shoot %s, not %s; delete it", cluster.Name, cluster.Spec.Shoot.Name, p.Live.Name)
	case cluster.Spec != spec && !ownership.MadeForRuntime(cluster):
		return status.Stall(kimv1.ReasonConflict, "the GardenerCluster %s is not ours, and fills another Secret; delete it", cluster.Name)
	default:
		err = kube.Edit(ctx, p.KCP.Client, cluster, func() { p.label(cluster); cluster.Spec = spec })
	}
	if err != nil {
		return status.Retry(kimv1.ReasonKCPErr, "writing the GardenerCluster", err)
	}

	usable, err := p.Facts.HasKubeconfig(ctx, rt, p.Live, p.Clock.Now())
	switch condition := meta.FindStatusCondition(cluster.Status.Conditions, kimv1.ConditionKubeconfigManagement); {
	case err != nil:
		return err
	case usable && (p.provisioned() || cluster.Status.State == kimv1.ClusterReady):
		return nil
	case condition != nil && condition.Status == metav1.ConditionFalse:
		return status.Wait(kimv1.ReasonKubeconfigErr, "Waiting for a kubeconfig: %s", condition.Message)
	}
	return status.Wait(kimv1.ReasonKubeconfigPending, "Waiting for a kubeconfig")
}

func (p *pass) label(cluster *kimv1.GardenerCluster) {
	rt := p.Runtime
	set := func(label, value string) {
		if value != "" && value != cluster.Labels[label] && len(validation.IsValidLabelValue(value)) == 0 {
			metav1.SetMetaDataLabel(&cluster.ObjectMeta, label, value)
		}
	}
	for _, label := range kimv1.RequiredLabels {
		set(label, rt.Labels[label])
	}
	set(kimv1.LabelPlatformRegion, cmp.Or(rt.Labels[kimv1.LabelPlatformRegion], rt.Spec.Shoot.PlatformRegion))
	set(kimv1.LabelShootName, p.Live.Name)
	set(kimv1.LabelInternal, "true")
	set(kimv1.LabelManagedBy, kimv1.Manager)
	if dns := p.Live.Spec.DNS; dns != nil && dns.Domain != nil {
		metav1.SetMetaDataAnnotation(&cluster.ObjectMeta, kimv1.AnnotationDomain, *dns.Domain)
	}
}
