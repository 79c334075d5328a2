// Package runtime turns each Runtime into a Shoot and a GardenerCluster, deletes them again, and derives the Runtime's state.
package runtime

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/auditlog"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// steps bring a Runtime to Ready. Until it has been Ready once, the first step that is not done ends
// the pass. From then on they all run, so that trouble in one cannot hold up the repairs of another.
var steps = []step{
	{run: adopt, condition: provisioned, required: true},
	{run: claim, condition: provisioned, required: true},
	{run: checkInput, condition: provisioned, required: true},
	{run: holdOutdated, condition: provisioned, required: true},
	{run: loadLastApplied, condition: provisioned, required: true},
	{run: writeShoot, condition: provisioned},
	{run: retryOnRequest, condition: provisioned},
	{run: awaitShoot, condition: provisioned},
	{run: ensureKubeconfig, condition: kubeconfigReady},
	{run: rotateCA, condition: caRotated},
	{run: awaitBootstrapper, condition: condition{kimv1.ConditionBootstrapper, kimv1.ReasonBootstrapperConfigured, "The runtime bootstrapper is ready"}},
	{run: settleCaches, condition: condition{kimv1.ConditionRegistryCache, kimv1.ReasonCacheConfigured, "The Shoot has the registry caches"}},
	{run: awaitConfiguration, condition: configured},
	{run: claimAuditLog, condition: condition{kimv1.ConditionDedicatedAuditLog, kimv1.ReasonDedicatedAuditLog, "The audit log goes to the cluster's own tenant"}},
	{run: awaitAuditCredentials, condition: condition{kimv1.ConditionAuditLogCredentials, kimv1.ReasonCredentialsCopied, "The cluster has the credentials to read its audit log"}},
}

// closingSteps run however far the others came.
var closingSteps = []step{{run: closeRecreation}, {run: keepCopy, condition: copyStored}, {run: freeReservations}}

var (
	provisioned     = condition{kimv1.ConditionProvisioned, "ShootCreationCompleted", "Gardener has built the cluster as asked"}
	kubeconfigReady = condition{kimv1.ConditionKubeconfigReady, "GardenerClusterCRReady", "The kubeconfig is published"}
	configured      = condition{kimv1.ConditionConfigured, "AdministratorsConfigured", "The administrators, the logins and the provisioning info are in place"}
	copyStored      = condition{name: kimv1.ConditionCopyStored}
)

// A step returns nil when it is done, and otherwise an *outcome or a transient error.
type step struct {
	run func(context.Context, *pass) error
	// condition is where its outcome shows. Steps may share one.
	condition condition
	// required ends the pass unless the step is done.
	required bool
}

// A condition has a type, and the reason and the message that it has while it is true.
type condition struct{ name, reason, message string }

// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimes,verbs=list;watch;patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=runtimes/status,verbs=patch
// +kubebuilder:rbac:groups=infrastructuremanager.kyma-project.io,namespace=kcp-system,resources=gardenerclusters,verbs=create;delete
// +kubebuilder:rbac:groups=events.k8s.io,namespace=kcp-system,resources=events,verbs=create;patch

// Reconciler runs the steps.
type Reconciler struct {
	fleet.Fleet
	Builder shoot.Builder
	// RetryDelay is the pause before the first retry of a failed Gardener operation.
	RetryDelay time.Duration
	// MaxDeletions is how many production Runtimes may be deleted in an hour, or 0 if nothing is to trip the brake.
	MaxDeletions int
	// DeletionDelay is how long a deletion waits, so that a burst trips the brake before the first cluster goes.
	DeletionDelay time.Duration

	recorder events.EventRecorder
	brake    *brake
	copier   *copier
	// unprotected has the UID of each living Runtime whose protection we have seen end, under its name.
	unprotected sync.Map
	backoffs    sync.Map // Runtime name to *backoff
	// seedless holds the names of the Runtimes that wait for a Seed.
	seedless sync.Map
	// These make Runtimes that may want the same thing take turns.
	claimTurn, auditLogTurn sync.Mutex
	// operatorCIDRs is the last good content of the ACL ConfigMap.
	operatorCIDRs atomic.Pointer[[]string]
}

// pass holds what one reconcile has gathered and decided.
type pass struct {
	*Reconciler
	// Input holds the Runtime, its Shoot if it owns one, and all else that the builder needs.
	shoot.Input

	owner      ownership.Decision
	backoff    *backoff
	checkpoint *kimv1.Checkpoint
	// status is built up by the steps, and written once.
	status kimv1.RuntimeStatus
	// provisioned says that the cluster has been built and handed over.
	provisioned bool
	// settled says that the Runtime is Ready, and nothing has been asked of it since.
	settled bool
	// unapplied says that the Shoot lacks a change which the Runtime asks for.
	unapplied bool
	// observed says that the Runtime's status has news which must be stored before anything is done.
	observed bool
	// tooLarge is the refusal of a Runtime that leaves no room for its status, or nil.
	tooLarge error
	// generationToRecord is the Shoot with a new generation in its record, if nothing else is to be written.
	generationToRecord *gardener.Shoot
	// fulfilled lists the annotations whose requests have been carried out.
	fulfilled []string
	// cacheSecrets are the garden Secrets of the Runtime's registry caches.
	cacheSecrets []corev1.Secret
	// auditLogs are reserved for the Runtime or assigned to it.
	auditLogs []auditlog.AuditLog
	// ids are the runtime IDs under which a deleted Runtime has left objects.
	ids []string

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
		r.backoffs.Delete(request.Name)
		r.copier.forget(request.Name)
		return reconcile.Result{}, nil
	}
	// KEB must see Pending before anything can delay us. The status event brings the next pass.
	pendingFirst := !r.DryRun && rt.DeletionTimestamp == nil
	if pendingFirst && rt.StatusIsStale() {
		return reconcile.Result{}, nil
	}
	p, err := r.gather(ctx, rt)
	if err != nil {
		return reconcile.Result{}, err
	}
	if pendingFirst && p.inheritedUpdate() {
		return reconcile.Result{}, r.markPending(ctx, rt)
	}
	if p.observed && !r.DryRun {
		if err := r.storeObservation(ctx, rt); err != nil && !isRace(err) {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		// A changed label leaves a Runtime settled, but a customer waits. For a whole fleet that we see for the first time, nobody does.
		if len(rt.Status.Copy.Revisions) > 1 {
			return kube.UnderWay.After(0), nil
		}
		return priorityOf(rt).After(0), nil
	}

	ctx = garden.WithPriority(log.IntoContext(ctx, log.FromContext(ctx).WithValues("shoot", rt.Spec.Shoot.Name)), priorityOf(rt))
	if rt.DeletionTimestamp != nil {
		return p.finish(ctx, p.finalize(ctx)), nil
	}
	p.backoff.seenAlive = true
	p.run(ctx, steps)
	if p.outdated() != "" && p.owner.Conflict == "" {
		p.runHeld(ctx)
	}
	for _, closing := range closingSteps {
		p.run(ctx, []step{closing})
	}
	err = p.writeStatus(ctx)
	if err == nil {
		err = p.tidyAnnotations(ctx)
	}
	return p.finish(ctx, err), nil
}

func (r *Reconciler) gather(ctx context.Context, rt *kimv1.Runtime) (p *pass, err error) {
	p = &pass{
		Reconciler:  r,
		Input:       shoot.Input{Runtime: rt, OperatorCIDRs: r.currentOperatorCIDRs(ctx)},
		backoff:     r.backoffOf(rt),
		provisioned: rt.Provisioned(),
		tooLarge:    checkSize(rt),
	}
	p.Login, err = kube.Find[corev1.ConfigMap](ctx, r.Garden.Client, r.Garden.Namespace, shoot.LoginPrefix+rt.Spec.Shoot.Name)
	if err != nil {
		return nil, err
	}
	evidence, err := p.Evidence(ctx, rt, r.Garden.Client)
	if err != nil {
		return nil, err
	}
	p.takeShoot(evidence)
	p.observed = r.observe(rt, p.Live)
	p.status, p.settled, p.Force = *rt.Status.DeepCopy(), rt.Settled(), rt.Requested(kimv1.AnnotationForce)
	// A rollout asks for the differences that it has shown, and another configuration has others.
	if wanted := rt.Annotations[kimv1.AnnotationForceConfiguration]; p.Force && wanted != "" && wanted != r.Builder.Digest() {
		p.Force, p.fulfilled = false, []string{kimv1.AnnotationForce}
	}
	p.judge()
	if p.owner.Conflict != "" {
		return p, nil
	}
	return p, p.gatherFeatures(ctx)
}

// gatherFeatures comes before the last-applied record is read, so that the record of a takeover has these inputs.
func (p *pass) gatherFeatures(ctx context.Context) error {
	if err := p.gatherCacheSecrets(ctx); err != nil {
		return err
	}
	return p.gatherAuditLogs(ctx)
}

func priorityOf(rt *kimv1.Runtime) kube.Priority {
	if rt.Generation == 1 && rt.Status.ShootLastOperation == nil && !rt.Status.ProvisioningCompleted {
		return kube.NewCluster
	}
	return fleet.PriorityOf(rt)
}

// run reports whether all steps are done.
func (p *pass) run(ctx context.Context, steps []step) bool {
	for i, s := range steps {
		o := outcomeOf(s.run(ctx, p), p.backoff.failures)
		o.condition = s.condition
		p.outcomes = append(p.outcomes, o)
		if o.done() || p.provisioned && !s.required {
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
	return p.Runtime.Suspended()
}
