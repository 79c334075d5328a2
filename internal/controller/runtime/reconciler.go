// Package runtime turns each Runtime into a working cluster, keeps it so, and deletes it.
package runtime

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/utils/keymutex"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// steps bring a Runtime to Ready. Until it has been Ready once, the first step that is not done ends
// the pass. From then on they all run, so that trouble in one cannot hold up the repairs of another.
var steps = []step{
	{run: claim, condition: kimv1.ConditionProvisioned, vital: true},
	{run: recall, condition: kimv1.ConditionProvisioned, vital: true},
	{run: revokeEarly},
	{run: writeShoot, condition: kimv1.ConditionProvisioned},
	{run: awaitShoot, condition: kimv1.ConditionProvisioned},
	{run: ensureKubeconfig, condition: kimv1.ConditionKubeconfigReady},
	{run: installBootstrapper, condition: kimv1.ConditionBootstrapper},
	{run: settleCaches, condition: kimv1.ConditionRegistryCache},
	{run: configureCluster, condition: kimv1.ConditionConfigured},
	{run: claimAuditLog, condition: kimv1.ConditionDedicatedAuditLog},
	{run: copyAuditCredentials, condition: kimv1.ConditionAuditLogCredentials},
}

// closingSteps run however far the others came.
var closingSteps = []step{{run: freeReservations}}

// deletionSteps run in order until one is not done. The finalizer goes after the last.
var deletionSteps = []step{
	{run: deleteShoot, condition: kimv1.ConditionDeprovisioned, vital: true},
	{run: releaseAuditLogs, condition: kimv1.ConditionDeprovisioned, vital: true},
	{run: removeCacheSecrets, condition: kimv1.ConditionDeprovisioned, vital: true},
	{run: removeLogin, condition: kimv1.ConditionDeprovisioned, vital: true},
	{run: removeKubeconfig, condition: kimv1.ConditionDeprovisioned, vital: true},
}

// A step returns nil when it is done, and otherwise a *verdict or a transient error.
type step struct {
	run func(context.Context, *pass) error
	// condition is where its outcome shows. Steps may share one.
	condition string
	// vital ends the pass unless the step is done.
	vital bool
}

// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimes,verbs=list;watch;patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimes/status,verbs=patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=gardenerclusters,verbs=create;delete

// Reconciler runs the steps.
type Reconciler struct {
	KCP     kube.Server
	Garden  *garden.Garden
	Builder shoot.Builder
	// Handover is shared with the kubeconfig controller.
	Handover *cluster.Handover
	// Bootstrapper is nil while that feature is off.
	Bootstrapper *Bootstrapper
	// RetryDelay is the pause before the first retry of a failed Gardener operation.
	RetryDelay time.Duration
	// ResyncPeriod is how often each cluster's content is checked.
	ResyncPeriod time.Duration
	// DryRun says that the clients only report their writes.
	DryRun bool

	visitor  *visitor
	events   chan *eventsv1.Event
	memories sync.Map // Runtime name to *memory
	// seedless holds the names of the Runtimes that wait for a Seed.
	seedless sync.Map
	// claims makes two new Runtimes that want the same Shoot or ID take turns.
	claims keymutex.KeyMutex
	// auditLogTurn makes the Runtimes that want an AuditLog take turns.
	auditLogTurn sync.Mutex
	// reviewTurn does the same for the reviews of settled Runtimes.
	reviewTurn sync.Mutex
	// operatorCIDRs is the last good content of the ACL ConfigMap.
	operatorCIDRs atomic.Pointer[[]string]
}

// pass holds what one reconcile has gathered and decided.
type pass struct {
	*Reconciler
	// Input holds the Runtime, its Shoot if it owns one, and all else that the builder needs.
	shoot.Input

	memory     *memory
	checkpoint *kimv1.Checkpoint
	// status is built up by the steps, and written once.
	status kimv1.RuntimeStatus
	// provisioned says that the cluster has been built and handed over.
	provisioned bool
	// settled says that the Runtime is Ready, and nothing has been asked of it since.
	settled bool
	// foreign is a Shoot of the Runtime's name that belongs to someone else.
	foreign *gardener.Shoot
	// rival is another Runtime with a better claim to the runtime ID or the Shoot's name.
	rival *kimv1.Runtime
	// unapplied says that the Shoot lacks a change which the Runtime asks for.
	unapplied bool
	// forced says that a forced update has been carried out.
	forced bool
	// cacheSecrets are the garden Secrets of the Runtime's registry caches.
	cacheSecrets []corev1.Secret
	// auditLogs are reserved for the Runtime or assigned to it.
	auditLogs []auditlog.AuditLog

	outcomes []outcome
	notes    []shoot.Note
	// wake is when a timer brings the next pass, if no event does.
	wake time.Time
}

// Reconcile gathers the facts, runs the steps, and sums up in one status write.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	rt, err := kube.Find[kimv1.Runtime](ctx, r.KCP.Client, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	r.seedless.Delete(request.Name)
	if rt == nil {
		r.memories.Delete(request.Name)
		return reconcile.Result{}, nil
	}
	// KEB must see Pending before anything can delay us. The status event brings the next pass.
	marks := !r.DryRun && rt.DeletionTimestamp == nil
	if marks && unmarked(rt) {
		return reconcile.Result{}, nil
	}
	p, err := r.gather(ctx, rt)
	if err != nil {
		return reconcile.Result{}, err
	}
	if marks && p.inheritedUpdate() {
		return reconcile.Result{}, markPending(ctx, r.KCP.Client, rt)
	}

	ctx = garden.WithPriority(log.IntoContext(ctx, log.FromContext(ctx).WithValues("shoot", rt.Spec.Shoot.Name)), priorityOf(rt))
	if rt.DeletionTimestamp != nil {
		return p.finish(ctx, p.finalize(ctx)), nil
	}
	p.run(ctx, steps)
	p.run(ctx, closingSteps)
	err = p.writeStatus(ctx)
	if err == nil {
		err = p.tidyAnnotations(ctx)
	}
	return p.finish(ctx, err), nil
}

func (r *Reconciler) gather(ctx context.Context, rt *kimv1.Runtime) (*pass, error) {
	p := &pass{
		Reconciler:  r,
		Input:       shoot.Input{Runtime: rt, Force: rt.Switched(kimv1.AnnotationForce), OperatorCIDRs: r.currentOperatorCIDRs(ctx)},
		memory:      r.memoryOf(rt),
		checkpoint:  shoot.Checkpoint(rt),
		status:      *rt.Status.DeepCopy(),
		provisioned: rt.Status.ProvisioningCompleted || rt.Switched(kimv1.AnnotationProvisioned),
		settled:     isSettled(rt),
	}
	// The builder changes copies of these two.
	live, err := kube.Find[gardener.Shoot](ctx, r.Garden.Client, r.Garden.Namespace, rt.Spec.Shoot.Name, client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, err
	}
	if p.Login, err = kube.Find[corev1.ConfigMap](ctx, r.Garden.Client, r.Garden.Namespace, shoot.LoginPrefix+rt.Spec.Shoot.Name, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	if err := p.weighClaims(ctx, live); err != nil {
		return nil, err
	}
	return p, p.gatherFeatures(ctx)
}

// isSettled tells whether a Runtime is Ready and nothing has been asked of it since.
func isSettled(rt *kimv1.Runtime) bool {
	return rt.Status.State == kimv1.StateReady && !unmarked(rt) && rt.DeletionTimestamp == nil &&
		!rt.Switched(kimv1.AnnotationForce) && !rt.Switched(kimv1.AnnotationRecreate)
}

func priorityOf(rt *kimv1.Runtime) kube.Priority {
	switch {
	case isSettled(rt):
		return kube.Background
	case rt.Generation == 1 && rt.Status.ShootLastOperation == nil && !rt.Status.ProvisioningCompleted:
		return kube.NewCluster
	}
	return kube.UnderWay
}

// run reports whether all steps are done.
func (p *pass) run(ctx context.Context, steps []step) bool {
	for i, s := range steps {
		err := s.run(ctx, p)
		p.outcomes = append(p.outcomes, outcomeOf(s.condition, err))
		if err == nil || errors.Is(err, errSkip) || p.provisioned && !s.vital {
			continue
		}
		// A condition with a step still to come cannot be called true.
		p.outcomes = slices.DeleteFunc(p.outcomes, func(o outcome) bool {
			return o.done() && slices.ContainsFunc(steps[i+1:], func(later step) bool { return later.condition == o.condition })
		})
		return false
	}
	return true
}

func (p *pass) suspended() bool {
	return p.Runtime.Switched(kimv1.AnnotationSuspend)
}

// wakeAt asks for another pass, by this time at the latest.
func (p *pass) wakeAt(moment time.Time) {
	if p.wake.IsZero() || moment.Before(p.wake) {
		p.wake = moment
	}
}

// finish logs the transient errors and sets the timer. The controller's own back-off would drop the other timers.
func (p *pass) finish(ctx context.Context, err error) reconcile.Result {
	for _, o := range p.outcomes {
		err = errors.Join(err, o.cause)
	}
	if err == nil {
		p.memory.failures = 0
	} else {
		p.memory.failures++
		p.wakeAt(time.Now().Add(kube.Backoff(p.memory.failures, time.Minute)))
		if isRace(err) {
			log.FromContext(ctx).V(1).Info("Lost a race, trying again", "cause", err.Error())
		} else if ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Pass failed, trying again", "failures", p.memory.failures)
		}
	}
	if p.wake.IsZero() {
		return reconcile.Result{}
	}
	return priorityOf(p.Runtime).After(time.Until(p.wake))
}
