package landscape

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// OperationDue tells whether the gardenlet has an operation to begin or to go on with. It is the real one's rule
// without the periodic reconciliation, and with the annotation shoot.gardener.cloud/ignore respected.
//
// So a Failed Shoot waits for a new generation, and a hibernated one is reconciled like any other. A confined rollout
// needs no rule here: Gardener's API server keeps the generation until maintenance or an annotation asks for an operation.
func OperationDue(live *gardener.Shoot) bool {
	if ignored, err := strconv.ParseBool(live.Annotations[constants.ShootIgnore]); err == nil && ignored {
		return false
	}
	last := live.Status.LastOperation
	return last == nil || live.Status.ObservedGeneration != live.Generation ||
		last.State != gardener.LastOperationStateSucceeded && last.State != gardener.LastOperationStateFailed
}

// Reconcile takes a Shoot's operation one step further.
func (g *Gardenlet) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	live, err := kube.Find[gardener.Shoot](ctx, g.client, request.Namespace, request.Name)
	if err != nil || live == nil || live.Spec.SeedName == nil ||
		live.DeletionTimestamp != nil && !controllerutil.ContainsFinalizer(live, gardener.GardenerName) {
		return reconcile.Result{}, err
	}
	script, last := g.scriptOf(ctx, live), live.Status.LastOperation
	g.mu.Lock()
	left := script.Delay - time.Since(g.began[live.Name])
	g.mu.Unlock()
	switch {
	case script.Ignore:
	case last != nil && last.Type == gardener.LastOperationTypeDelete && last.State == gardener.LastOperationStateSucceeded:
		// Gardener lets the finalizer go only after it has seen the deletion succeed. Those of others stay.
		err = kube.Edit(ctx, g.client, live, func() { controllerutil.RemoveFinalizer(live, gardener.GardenerName) })
	case healthChanged(live, script):
		checkHealth(live, script)
		err = g.client.Status().Update(ctx, live)
	case !OperationDue(live):
	case last == nil || last.State == gardener.LastOperationStatePending || live.Status.ObservedGeneration != live.Generation:
		err = g.begin(ctx, live, script)
	case script.Hold:
	case left > 0:
		return reconcile.Result{RequeueAfter: left}, nil
	case script.Fail != "":
		err = g.fail(ctx, live, script)
	case live.DeletionTimestamp != nil:
		err = g.remove(ctx, live)
	default:
		err = g.succeed(ctx, live, script)
	}
	if apierrors.IsConflict(err) {
		return reconcile.Result{}, nil // The newer Shoot is on its way.
	}
	return reconcile.Result{}, client.IgnoreNotFound(err)
}

func (g *Gardenlet) begin(ctx context.Context, live *gardener.Shoot, script Script) error {
	operation := helper.ComputeOperationType(live.ObjectMeta, live.Status.LastOperation)
	if !controllerutil.ContainsFinalizer(live, gardener.GardenerName) {
		if err := kube.Edit(ctx, g.client, live, func() { controllerutil.AddFinalizer(live, gardener.GardenerName) }); err != nil {
			return err
		}
	}
	if operation == gardener.LastOperationTypeCreate {
		if err := g.Publish(ctx, live, script.SharedCluster); err != nil {
			return err
		}
	}
	login, err := kube.Find[corev1.ConfigMap](ctx, g.landscape.Garden, live.Namespace, shoot.LoginPrefix+live.Name)
	if err != nil {
		return err
	}
	g.mu.Lock()
	if g.began[live.Name] = time.Now(); login != nil {
		g.logins[live.Name] = login.Data[shoot.LoginKey]
	}
	g.mu.Unlock()
	live.Status.SeedName, live.Status.ObservedGeneration = live.Spec.SeedName, live.Generation
	beginRotation(live)
	return g.report(ctx, live, operation, gardener.LastOperationStateProcessing, 10, "The operation has begun")
}

func (g *Gardenlet) fail(ctx context.Context, live *gardener.Shoot, script Script) error {
	last, state := live.Status.LastOperation, gardener.LastOperationStateFailed
	if script.KeepTrying {
		state = gardener.LastOperationStateError
	}
	cause := cmp.Or(script.Cause, "the cloud provider refused the request")
	if last.State == state && last.Description == cause && helper.HasErrorCode(live.Status.LastErrors, script.Fail) {
		return nil
	}
	live.Status.LastErrors = []gardener.LastError{{Description: cause, Codes: []gardener.ErrorCode{script.Fail}}}
	return g.report(ctx, live, last.Type, state, 50, cause)
}

func (g *Gardenlet) succeed(ctx context.Context, live *gardener.Shoot, script Script) error {
	// The real gardenlet removes tasks in a write of their own. That matters only if a change of the spec, as by maintenance,
	// has left an operation annotation behind: Gardener's API server then takes it, and raises the generation once more.
	if metav1.HasAnnotation(live.ObjectMeta, constants.ShootTasks) && metav1.HasAnnotation(live.ObjectMeta, constants.GardenerOperation) {
		return kube.Edit(ctx, g.client, live, func() { delete(live.Annotations, constants.ShootTasks) })
	}
	live.Status.LastErrors, live.Status.IsHibernated = nil, helper.HibernationIsEnabled(live)
	delete(live.Annotations, constants.ShootTasks)
	finishRotation(live)
	checkHealth(live, script)
	return g.report(ctx, live, live.Status.LastOperation.Type, gardener.LastOperationStateSucceeded, 100, "The operation has succeeded")
}

func (g *Gardenlet) remove(ctx context.Context, live *gardener.Shoot) error {
	l := g.landscape
	clientCA, clusterCA := authoritiesOf(live)
	err := errors.Join(l.Clusters.release(ctx, live.Name), client.IgnoreNotFound(l.Garden.Delete(ctx, clientCA)), client.IgnoreNotFound(l.Garden.Delete(ctx, clusterCA)))
	if err != nil {
		return err
	}
	live.Status.LastErrors = nil
	return g.report(ctx, live, gardener.LastOperationTypeDelete, gardener.LastOperationStateSucceeded, 100, "The cluster is gone")
}

// report also stores the annotations: Gardener keeps only the spec out of a write to the status.
func (g *Gardenlet) report(ctx context.Context, live *gardener.Shoot, operation gardener.LastOperationType, state gardener.LastOperationState, progress int32, description string) error {
	live.Status.LastOperation = &gardener.LastOperation{Type: operation, State: state, Progress: progress, Description: description, LastUpdateTime: metav1.Now()}
	return g.client.Status().Update(ctx, live)
}
