package runtime

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// recall finds out what the Shoot was last given, and keeps a lost cluster from being replaced by an empty one.
func recall(ctx context.Context, p *pass) error {
	if p.recreating() {
		p.provisioned, p.status.ProvisioningCompleted, p.checkpoint.Cluster = false, false, nil
	} else if p.Live == nil {
		if err := p.checkLost(ctx); err != nil {
			return err
		}
	}
	p.recallApplied()
	if p.Live != nil && p.Live.DeletionTimestamp != nil {
		return stall(kimv1.ReasonShootLost, "someone else is deleting the Shoot %s", p.Live.Name)
	}
	return nil
}

func (p *pass) recallApplied() {
	var baseline bool
	p.Applied, baseline = p.Builder.Recall(p.Input)
	if p.checkpoint.Baseline = ""; baseline {
		p.checkpoint.Baseline = p.Applied.String()
	}
}

// recreating stays true for the new Shoot, in case we stopped before the annotations were tidied.
func (p *pass) recreating() bool {
	return p.Runtime.Switched(kimv1.AnnotationRecreate) && (p.Live == nil || !shoot.Built(p.Live) && shoot.WrittenFor(p.Live, p.Runtime))
}

func (p *pass) checkLost(ctx context.Context) error {
	rt := p.Runtime
	// A backup of the old operator's Runtimes has neither status nor annotation, but it has this.
	cluster, err := kube.Find[kimv1.GardenerCluster](ctx, p.KCP.Client, kimv1.Namespace, rt.ID())
	if err != nil {
		return err
	}
	if !p.provisioned && (cluster == nil || cluster.Spec.Shoot.Name != rt.Spec.Shoot.Name) {
		return nil
	}
	if err := p.confirmShoot(ctx); err != nil || p.Live != nil {
		return err
	}
	return stall(kimv1.ReasonShootLost, "the Shoot %s was provisioned and no longer exists; to get a new, empty cluster, annotate the Runtime with %s=true",
		rt.Spec.Shoot.Name, kimv1.AnnotationRecreate)
}

// tidyAnnotations runs after the status write, so whoever sees a request gone also sees what came of it.
func (p *pass) tidyAnnotations(ctx context.Context) error {
	rt := p.Runtime
	if p.Live == nil || p.rival != nil {
		return nil
	}
	return kube.EditMeta(ctx, p.KCP.Client, rt, func() {
		if p.recreating() {
			delete(rt.Annotations, kimv1.AnnotationProvisioned)
		}
		delete(rt.Annotations, kimv1.AnnotationRecreate)
		if p.forced {
			delete(rt.Annotations, kimv1.AnnotationForce)
		}
		if p.status.ProvisioningCompleted {
			metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationProvisioned, "true")
		}
	})
}
