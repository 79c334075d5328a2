package kubeconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=gardenerclusters,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=gardenerclusters/status,verbs=patch
// +kubebuilder:rbac:groups="",namespace=kcp-system,resources=secrets,verbs=get;list;watch;create;patch;delete

// Reconciler issues and rotates kubeconfigs.
type Reconciler struct {
	fleet.Fleet
	Policy kubeconfig.Policy
	// PassTimeout bounds a pass, including its wait for the garden's budget.
	PassTimeout time.Duration

	// deleted holds the names of the GardenerClusters that we have seen go, until their Secrets have too.
	deleted kube.ByName[struct{}]
}

// Reconcile never empties or deletes the Secret of a GardenerCluster: others read it at any moment.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cluster, err := kube.Find[kimv1.GardenerCluster](ctx, r.KCP.Client, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if cluster == nil {
		return r.removeOrphans(ctx, request.Name)
	}
	r.deleted.Delete(request.Name)

	secret, situation, err := r.gather(ctx, cluster)
	if err != nil {
		return reconcile.Result{}, r.fail(ctx, cluster, err)
	}
	decision := r.Policy.Decide(situation)
	if decision.Cause == "" {
		if err := kube.Edit(ctx, r.KCP.Client, secret, func() { label(secret, cluster) }); err != nil {
			return reconcile.Result{}, err
		}
		if err := r.succeed(ctx, cluster, ""); err != nil {
			return reconcile.Result{}, err
		}
		return kube.Background.After(decision.Next.Sub(situation.Now)), nil
	}

	priority := kube.UnderWay
	if !decision.Urgent {
		release, ok := r.Garden.Rotations.Try()
		if !ok {
			return kube.Background.After(garden.Pause()), nil
		}
		defer release()
		priority = kube.Background
	}
	reason := kimv1.ReasonKubeconfigRotated
	if secret == nil {
		reason = kimv1.ReasonKubeconfigCreated
	}
	log.FromContext(ctx).Info("Issuing a kubeconfig", "cause", decision.Cause)
	if err := r.issue(garden.WithPriority(ctx, priority), cluster, secret, situation.Shoot); errors.Is(err, kube.ErrDryRun) {
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, r.fail(ctx, cluster, err)
	}
	if err := r.succeed(ctx, cluster, reason); err != nil {
		return reconcile.Result{}, err
	}
	// The Secret's own event brings the next pass, which sets the timer.
	return reconcile.Result{}, kube.EditMeta(ctx, r.KCP.Client, cluster, func() { delete(cluster.Annotations, kimv1.AnnotationForceRotation) })
}

func (r *Reconciler) gather(ctx context.Context, cluster *kimv1.GardenerCluster) (*corev1.Secret, kubeconfig.Situation, error) {
	target := cluster.Spec.Kubeconfig.Secret
	situation := kubeconfig.Situation{Name: cluster.Name, Now: r.Clock.Now(), Forced: metav1.HasAnnotation(cluster.ObjectMeta, kimv1.AnnotationForceRotation)}
	if target.Namespace != cluster.Namespace {
		return nil, situation, fmt.Errorf("spec.kubeconfig.secret.namespace must be %s", cluster.Namespace)
	}
	secret, err := kube.Find[corev1.Secret](ctx, r.KCP.Client, target.Namespace, target.Name)
	if err == nil && secret == nil {
		// The cache holds only Secrets with our label, and someone may have removed that.
		secret, err = kube.Find[corev1.Secret](ctx, r.KCP.Direct, target.Namespace, target.Name)
	}
	if err != nil {
		return nil, situation, err
	}
	situation.Stored = kubeconfig.Inspect(secret, target.Key)
	if err := errors.Join(r.checkShootOwner(ctx, cluster), r.checkSecretOwner(ctx, cluster, secret, situation.Stored)); err != nil {
		return nil, situation, err
	}
	situation.Shoot, err = r.Facts.Shoot(ctx, cluster.Spec.Shoot.Name)
	return secret, situation, err
}

// succeed keeps the reason of a GardenerCluster that is Ready already, unless a kubeconfig was just issued.
func (r *Reconciler) succeed(ctx context.Context, cluster *kimv1.GardenerCluster, reason string) error {
	if reason == "" && cluster.Status.State == kimv1.ClusterReady {
		return nil
	}
	return r.report(ctx, cluster, kimv1.ClusterReady, metav1.Condition{
		Status: metav1.ConditionTrue, Reason: cmp.Or(reason, kimv1.ReasonKubeconfigCreated), Message: "The Secret holds a valid kubeconfig.",
	})
}

func (r *Reconciler) fail(ctx context.Context, cluster *kimv1.GardenerCluster, cause error) error {
	if kube.IsRace(cause) {
		return cause
	}
	return errors.Join(cause, r.report(ctx, cluster, kimv1.ClusterError, metav1.Condition{
		Status: metav1.ConditionFalse, Reason: kimv1.ReasonKubeconfigErr, Message: kimv1.Shorten(cause.Error(), kimv1.MessageLimit),
	}))
}

func (r *Reconciler) report(ctx context.Context, cluster *kimv1.GardenerCluster, state kimv1.ClusterState, condition metav1.Condition) error {
	before := cluster.Status.DeepCopy()
	condition.Type, condition.ObservedGeneration, condition.LastTransitionTime = kimv1.ConditionKubeconfigManagement, cluster.Generation, metav1.NewTime(r.Clock.Now())
	cluster.Status.State = state
	meta.SetStatusCondition(&cluster.Status.Conditions, condition)
	if equality.Semantic.DeepEqual(before, &cluster.Status) {
		return nil
	}
	return kube.PatchStatus(ctx, r.KCP.Client, cluster, &cluster.Status)
}
