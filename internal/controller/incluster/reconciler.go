// Package incluster does the work inside the customers' clusters, and records in status.inCluster how each task
// ended. It needs no Runtime worker, and it takes access away even if the garden has never answered.
package incluster

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/history"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

// syncTimeout bounds the tasks of one reconcile. Each request has a deadline of its own.
const syncTimeout = 5 * time.Minute

// gardenPatience is how long after a start an unfinished revocation waits for the garden, which may show that its record is from a backup.
const gardenPatience = 20 * time.Second

var errOldCRD = errors.New("KCP has dropped status.inCluster: apply the Runtime CRD of this release")

// A Task puts something inside a cluster.
type Task struct {
	Name kimv1.Task
	// Hash stands for its content. The task runs when that or the generation changes, and at each resync.
	Hash  string
	Apply func(context.Context, *cluster.Connection) error
	// Revoke only takes access away. It runs before any Apply, and also when no Apply may. It may be nil.
	Revoke func(context.Context, *cluster.Connection, cluster.Revocation) error
	// Listed is the access that the Runtime lists, for a task with a Revoke.
	Listed cluster.Listed
	// Changes says what the task has done to that access, for an Event in the history.
	Changes func(c *cluster.Connection, earlier *cluster.Listed) cluster.AccessChanges
	Event   kimv1.EventKind
	// SharedTenant goes in the record, as it is once the task has run. It may be nil.
	SharedTenant *string
}

// Reconciler runs the tasks that are due, over one connection.
type Reconciler struct {
	fleet.Fleet
	// Tasks lists those of a Runtime, in order. The Shoot can be nil only while nothing but revocation is allowed.
	Tasks func(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot, onlyRevoke bool) ([]Task, error)
	// Period is the time between two resyncs of a cluster.
	Period time.Duration
	// SyncAtStart does not trust the records of an earlier process.
	SyncAtStart bool

	started    time.Time
	timers     timers
	background kube.Slots
}

// Reconcile gathers the facts, runs what is due, and writes the records that have changed.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	rt, err := kube.Peek[kimv1.Runtime](ctx, r.KCP.Client, request.Namespace, request.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	if rt == nil {
		r.timers.forget(request.Name)
		return reconcile.Result{}, nil
	}
	s, allowed, err := r.gather(ctx, rt)
	if err != nil || !allowed {
		return reconcile.Result{}, err
	}
	tasks, err := r.Tasks(ctx, rt, s.live, s.ours == nil)
	if err != nil || len(tasks) == 0 {
		return reconcile.Result{}, err
	}

	now := r.Clock.Now()
	resync := nextResync(rt.UID, r.Period, now)
	seen := r.timers.update(rt.Name, func(t *timer) { t.observe(rt.Generation, resync, r.SyncAtStart) })
	if due := s.due(tasks, seen, now); len(due) > 0 {
		if !r.Garden.Synced() && now.Before(r.started.Add(gardenPatience)) && s.onlyRepeats(due) {
			return kube.UnderWay.After(time.Second), nil
		}
		// A customer waits for the first attempts at something new, but not for a resync or a broken cluster.
		if rt.Settled() || seen.failures >= 3 {
			release, ok := r.background.Try()
			if !ok {
				return kube.Background.After(wait.Jitter(2*time.Second, 9)), nil
			}
			defer release()
		}
		r.timers.update(rt.Name, func(t *timer) { t.begin(seen, now, resync) })
		records, events := r.sync(ctx, s, due)
		if err := r.writeRecords(ctx, rt, records, events); err != nil {
			r.timers.update(rt.Name, (*timer).requestSync)
			return reconcile.Result{}, err
		}
		maps.Copy(s.records, records)
		seen = r.timers.update(rt.Name, func(t *timer) { t.end(s.failures(tasks), r.Clock.Now()) })
	}
	return kube.Background.After(seen.next(len(s.failures(tasks)) > 0).Sub(r.Clock.Now())), nil
}

// gather finds out what may be done in the Runtime's cluster, if anything.
func (r *Reconciler) gather(ctx context.Context, rt *kimv1.Runtime) (s situation, allowed bool, err error) {
	var shoots client.Reader
	if r.Garden.Synced() {
		shoots = r.Garden.Cached()
	}
	evidence, err := r.Facts.From(shoots).Evidence(ctx, rt)
	if err != nil {
		return s, false, err
	}
	hasKubeconfig, err := r.Facts.HasKubeconfig(ctx, rt, evidence.Shoot, r.Clock.Now())
	owner := ownership.Decision{}
	if shoots != nil {
		owner = ownership.Decide(evidence)
	}
	var outdated bool
	if owner.Verdict == ownership.Ours {
		outdated = restore.Judge(r.Builder, rt, evidence.Shoot).Outdated != ""
	} else {
		outdated = restore.Observe(rt).Outdated != ""
	}
	s, allowed = assess(evidence, owner, hasKubeconfig, outdated)
	if header, hasCopy := runtimecopy.Of(evidence.Shoot); outdated && hasCopy && restore.MayBeNewer(rt, header) == "" {
		s.forgetRemovals()
	}
	return s, allowed, err
}

// sync takes access away before it grants any, and lets no task's failure stop another.
func (r *Reconciler) sync(ctx context.Context, s situation, tasks []Task) (records map[kimv1.Task]kimv1.TaskRecord, events []kimv1.HistoryEvent) {
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	errs := make([]error, len(tasks))
	var connection *cluster.Connection
	if slices.ContainsFunc(tasks, s.touches) {
		var err error
		connection, err = r.connect(ctx, s)
		if err == nil {
			defer connection.Close()
		}
		for i, task := range tasks {
			if s.touches(task) {
				errs[i] = err
			}
			if err == nil && task.Revoke != nil && s.touches(task) {
				errs[i] = task.Revoke(ctx, connection, s.revocation(task))
			}
		}
		for i, task := range tasks {
			if err == nil && s.postponed == nil {
				errs[i] = cmp.Or(errs[i], task.Apply(ctx, connection))
			}
		}
	}
	records = map[kimv1.Task]kimv1.TaskRecord{}
	for i, task := range tasks {
		records[task.Name] = s.record(task, errs[i])
		events = append(events, s.eventsOf(task, connection, records[task.Name], r.Clock.Now())...)
		if errs[i] != nil && ctx.Err() == nil {
			log.FromContext(ctx).Info("A task inside the cluster is not done, trying again", "task", task.Name, "cause", records[task.Name].LastError.Message)
		}
	}
	return records, events
}

// writeRecords repeats a write that meets a conflict, since the records hold whatever else has changed.
func (r *Reconciler) writeRecords(ctx context.Context, synced *kimv1.Runtime, records map[kimv1.Task]kimv1.TaskRecord, events []kimv1.HistoryEvent) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		rt, err := kube.Find[kimv1.Runtime](ctx, r.KCP.Client, synced.Namespace, synced.Name)
		if err != nil || rt == nil || rt.UID != synced.UID {
			return err
		}
		all := maps.Collect(maps.All(rt.Status.InCluster))
		maps.Copy(all, records)
		if equality.Semantic.DeepEqual(all, rt.Status.InCluster) && len(events) == 0 {
			return nil
		}
		rt.Status.InCluster, rt.Status.Events = all, history.Add(rt.Status.Events, events...)
		err = kube.PatchStatus(ctx, r.KCP.Client, rt, &rt.Status)
		if err == nil && len(rt.Status.InCluster) == 0 {
			return errOldCRD
		}
		return client.IgnoreNotFound(err)
	})
}
