package landscape

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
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
	cached, found, err := g.shoots.GetByKey(request.String())
	if !found {
		return reconcile.Result{}, err
	}
	live := cached.(*gardener.Shoot).DeepCopy()
	if live.Spec.SeedName == nil || live.DeletionTimestamp != nil && !controllerutil.ContainsFinalizer(live, gardener.GardenerName) {
		return reconcile.Result{}, nil
	}
	script := g.scriptOf(ctx, live)
	pause, err := g.step(ctx, live, script)
	if apierrors.IsConflict(err) {
		return reconcile.Result{}, nil // The newer Shoot is on its way.
	}
	return reconcile.Result{RequeueAfter: pause}, client.IgnoreNotFound(err)
}

// step makes one write to the Shoot, or returns how long it is until the next is due.
func (g *Gardenlet) step(ctx context.Context, live *gardener.Shoot, script Script) (pause time.Duration, err error) {
	last := live.Status.LastOperation
	g.mu.Lock()
	sinceBegin, sinceReport := time.Since(g.began[live.Name]), time.Since(g.reported[live.Name])
	g.mu.Unlock()
	switch {
	case script.Ignore:
		return 0, nil
	case last != nil && last.Type == gardener.LastOperationTypeDelete && last.State == gardener.LastOperationStateSucceeded:
		// Gardener lets the finalizer go only after it has seen the deletion succeed. Those of others stay.
		return 0, kube.Edit(ctx, g.client, live, func() { controllerutil.RemoveFinalizer(live, gardener.GardenerName) })
	case shoot.Succeeded(live) && sinceReport < script.CheckDelay && !script.Down:
		return script.CheckDelay - sinceReport, nil
	case healthChanged(live, script):
		checkHealth(live, script)
		return 0, g.client.Status().Update(ctx, live)
	case script.Down:
		return 0, nil
	case !OperationDue(live):
		return g.routine(ctx, live, script, sinceReport)
	case last == nil || last.State == gardener.LastOperationStatePending || live.Status.ObservedGeneration != live.Generation:
		return 0, g.begin(ctx, live, script)
	case script.Hold:
		return 0, nil
	case last.State == gardener.LastOperationStateError && script.KeepTrying && script.Delay > 0:
		if sinceReport < script.Delay {
			return script.Delay - sinceReport, nil
		}
		return 0, g.begin(ctx, live, script)
	case tasksDone(last) < script.ProgressUpdates:
		return g.progress(ctx, live, script, sinceBegin)
	case sinceBegin < script.Delay:
		return script.Delay - sinceBegin, nil
	case script.Fail != "":
		return 0, g.fail(ctx, live, script)
	case live.DeletionTimestamp != nil:
		return 0, g.remove(ctx, live)
	}
	return 0, g.succeed(ctx, live)
}

// routine begins what the time brings for a Shoot at rest: a reconcile, or a run of Gardener's maintenance.
func (g *Gardenlet) routine(ctx context.Context, live *gardener.Shoot, script Script, sinceReport time.Duration) (pause time.Duration, err error) {
	if !shoot.Succeeded(live) {
		return 0, nil
	}
	if script.MaintainEvery > 0 && !metav1.HasAnnotation(live.ObjectMeta, constants.GardenerOperation) {
		last := ptr.Deref(live.Status.LastMaintenance, gardener.LastMaintenance{TriggeredTime: live.CreationTimestamp})
		pause = script.MaintainEvery - time.Since(last.TriggeredTime.Time)
		if pause <= 0 {
			return 0, kube.Edit(ctx, g.client, live, func() {
				metav1.SetMetaDataAnnotation(&live.ObjectMeta, constants.GardenerOperation, constants.ShootOperationMaintain)
			})
		}
	}
	if script.ReconcileEvery == 0 {
		return pause, nil
	}
	if left := script.ReconcileEvery - sinceReport; left > 0 {
		return min(left, cmp.Or(pause, left)), nil
	}
	return 0, g.begin(ctx, live, script)
}

const progressPrefix = "Finished tasks: "

// tasksDone reads the count off a progress report. An operation that is not Processing has none left.
func tasksDone(last *gardener.LastOperation) int {
	if last.State != gardener.LastOperationStateProcessing {
		return math.MaxInt
	}
	if done, err := strconv.Atoi(strings.TrimPrefix(last.Description, progressPrefix)); err == nil {
		return done
	}
	return 0
}

func (g *Gardenlet) progress(ctx context.Context, live *gardener.Shoot, script Script, sinceBegin time.Duration) (pause time.Duration, err error) {
	done := tasksDone(live.Status.LastOperation) + 1
	share := float64(done) / float64(script.ProgressUpdates+1)
	if due := time.Duration(share * float64(script.Delay)); sinceBegin < due {
		return due - sinceBegin, nil
	}
	return 0, g.report(ctx, live, live.Status.LastOperation.Type, gardener.LastOperationStateProcessing, 10+int32(90*share), progressPrefix+strconv.Itoa(done))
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
	g.began[live.Name] = time.Now()
	if login != nil {
		g.logins[live.Name] = login.Data[shoot.LoginKey]
	}
	g.mu.Unlock()
	live.Status.SeedName, live.Status.ObservedGeneration = live.Spec.SeedName, live.Generation
	beginRotation(live)
	return g.report(ctx, live, operation, gardener.LastOperationStateProcessing, 10, "The operation has begun")
}

func (g *Gardenlet) fail(ctx context.Context, live *gardener.Shoot, script Script) error {
	last, cause := live.Status.LastOperation, cmp.Or(script.Cause, "the cloud provider refused the request")
	lastError := gardener.LastError{Description: cause, Codes: []gardener.ErrorCode{script.Fail}}
	state := gardener.LastOperationStateFailed
	if script.KeepTrying || last.State != gardener.LastOperationStateError && !helper.HasNonRetryableErrorCode(lastError) {
		state = gardener.LastOperationStateError
	}
	if last.State == state && last.Description == cause && helper.HasErrorCode(live.Status.LastErrors, script.Fail) {
		return nil
	}
	live.Status.LastErrors = []gardener.LastError{lastError}
	return g.report(ctx, live, last.Type, state, 50, cause)
}

func (g *Gardenlet) succeed(ctx context.Context, live *gardener.Shoot) error {
	// The real gardenlet removes tasks in a write of their own. That matters only if a change of the spec, as by maintenance,
	// has left an operation annotation behind: Gardener's API server then takes it, and raises the generation once more.
	if metav1.HasAnnotation(live.ObjectMeta, constants.ShootTasks) && metav1.HasAnnotation(live.ObjectMeta, constants.GardenerOperation) {
		return kube.Edit(ctx, g.client, live, func() { delete(live.Annotations, constants.ShootTasks) })
	}
	live.Status.LastErrors, live.Status.IsHibernated = nil, helper.HibernationIsEnabled(live)
	delete(live.Annotations, constants.ShootTasks)
	finishRotation(live)
	resetHealth(live)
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
	g.mu.Lock()
	g.reported[live.Name] = time.Now()
	g.mu.Unlock()
	live.Status.LastOperation = &gardener.LastOperation{Type: operation, State: state, Progress: progress, Description: description, LastUpdateTime: metav1.Now()}
	return g.client.Status().Update(ctx, live)
}
