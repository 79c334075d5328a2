package incluster

import (
	"cmp"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// The causes for which a task's content cannot be put in place now.
var (
	hibernated    = &kimv1.TaskError{Reason: kimv1.ReasonHibernated, Message: "The cluster is hibernated"}
	suspended     = &kimv1.TaskError{Reason: kimv1.ReasonSuspended, Message: "A change waits until the annotation " + kimv1.AnnotationSuspend + " is removed. Removed access is revoked meanwhile"}
	grantsPending = &kimv1.TaskError{Reason: kimv1.ReasonGrantsPending, Message: "Removed access is revoked, and nothing else can be done in the cluster yet"}
)

func isHold(e *kimv1.TaskError) bool {
	return e != nil && slices.Contains([]string{hibernated.Reason, suspended.Reason, grantsPending.Reason}, e.Reason)
}

// A situation holds the facts that decide what is done in one cluster.
type situation struct {
	rt *kimv1.Runtime
	// live is the Shoot of the Runtime's name, or nil until the garden has answered.
	live *gardener.Shoot
	// ours is the same Shoot if more than revocation is allowed, or else nil.
	ours *gardener.Shoot
	// hold is why no content is put in place now, or nil.
	hold    *kimv1.TaskError
	records map[kimv1.Task]kimv1.TaskRecord
}

// assess takes an empty decision to mean that the garden has not answered yet.
func assess(e ownership.Evidence, owner ownership.Decision, hasKubeconfig bool) (s situation, allowed bool) {
	rt := e.Runtime
	s = situation{rt: rt, live: e.Shoot, hold: grantsPending, records: map[kimv1.Task]kimv1.TaskRecord{}}
	for task, record := range rt.Status.InCluster {
		if record.UID != rt.UID {
			record = kimv1.TaskRecord{}
		}
		s.records[task] = record
	}
	switch {
	case owner.Verdict == ownership.Absent || owner.Verdict == ownership.Anothers:
		return s, false
	case owner.Verdict == ownership.Ours && owner.Conflict == "" && hasKubeconfig &&
		rt.Spec.Unreadable == "" && rt.DeletionTimestamp == nil && s.live.DeletionTimestamp == nil:
		s.ours, s.hold = s.live, nil
	// Nobody has access yet to a cluster that no operator has been inside.
	case !rt.Provisioned() && len(s.records)+len(shoot.Checkpoint(rt).Cluster) == 0, owner.Verdict != ownership.Ours && !ownership.MayRevoke(e):
		return s, false
	}
	if s.live != nil && s.live.Status.IsHibernated {
		s.hold = hibernated
	} else if rt.Switched(kimv1.AnnotationSuspend) {
		s.hold = suspended
	}
	return s, true
}

// generation leaves out the one that the API server adds at a deletion, which asks for nothing inside the cluster.
func (s situation) generation() int64 {
	if s.rt.DeletionTimestamp != nil {
		return s.rt.Generation - 1
	}
	return s.rt.Generation
}

// due returns the tasks to run now.
func (s situation) due(tasks []Task, t timer, now time.Time) []Task {
	return slices.DeleteFunc(slices.Clone(tasks), func(task Task) bool {
		record, recorded := s.records[task.Name]
		current := record.Hash == cmp.Or(task.Hash, cluster.NoContent)
		switch {
		case !recorded || record.Generation != s.generation() || s.live != nil && record.ShootUID != s.live.UID || !now.Before(t.resyncAt):
			return false
		case record.LastError == nil:
			return current
		case isHold(record.LastError):
			return s.hold != nil && s.hold.Reason == record.LastError.Reason && !current
		}
		return now.Before(t.retryAt)
	})
}

// touches tells whether a task that is due makes requests to the cluster.
func (s situation) touches(task Task) bool {
	return s.hold == nil || s.hold != hibernated && task.Revoke != nil
}

// grantsFollow is also true for a retry that only lacks the garden, or each restart would remove
// an administrator who has been waiting for a successor.
func (s situation) grantsFollow(task Task) bool {
	return s.hold == nil || s.hold == grantsPending && s.live == nil && s.records[task.Name].Generation == s.generation()
}

// record says what is known after a task has run, or has been held.
func (s situation) record(task Task, err error) kimv1.TaskRecord {
	hash, previous := cmp.Or(task.Hash, cluster.NoContent), s.previous(task)
	next := kimv1.TaskRecord{UID: s.rt.UID, ShootUID: previous.ShootUID, Generation: s.generation(), Hash: previous.Hash, LastError: cluster.Describe(err)}
	if s.live != nil {
		next.ShootUID = s.live.UID
	}
	switch {
	case err == nil && s.hold == nil:
		next.Hash = hash
	case previous.ShootUID != "" && previous.ShootUID != next.ShootUID, previous.Hash != hash && s.touches(task):
		// The cluster may now hold neither content, so going back to the earlier spec is a change too.
		next.Hash = ""
	}
	if err == nil && next.Hash != hash {
		next.LastError = s.hold
	}
	return next
}

// previous is the task's record. It migrates the one that an earlier release kept in the checkpoint.
func (s situation) previous(task Task) kimv1.TaskRecord {
	if record, recorded := s.records[task.Name]; recorded {
		return record
	}
	earlier := shoot.Checkpoint(s.rt).Cluster[string(task.Name)]
	if _, hash, done := strings.Cut(earlier, "/"); done {
		return kimv1.TaskRecord{Hash: cmp.Or(hash, cluster.NoContent)}
	}
	// We may not look into a suspended cluster that was taken over, so we assume that its Ready was true.
	if earlier == "" && s.hold == suspended && s.rt.Settled() {
		return kimv1.TaskRecord{Hash: cmp.Or(task.Hash, cluster.NoContent)}
	}
	return kimv1.TaskRecord{}
}

// failures lists the reasons of the tasks that have to be tried again.
func (s situation) failures(tasks []Task) (reasons []string) {
	for _, task := range tasks {
		if e := s.records[task.Name].LastError; e != nil && !isHold(e) {
			reasons = append(reasons, e.Reason)
		}
	}
	return reasons
}
