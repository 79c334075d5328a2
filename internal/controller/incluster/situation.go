package incluster

import (
	"cmp"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// The causes for which a task's content cannot be put in place now.
var (
	hibernated    = &kimv1.TaskError{Reason: kimv1.ReasonHibernated, Message: "The cluster is hibernated"}
	suspended     = &kimv1.TaskError{Reason: kimv1.ReasonSuspended, Message: "A change waits until the annotation " + kimv1.AnnotationSuspend + " is removed. Removed access is revoked meanwhile"}
	mayBeOutdated = &kimv1.TaskError{Reason: kimv1.ReasonMayBeOutdated, Message: "The Runtime may be older than its cluster. Only access that an edit removes is revoked meanwhile"}
	grantsPending = &kimv1.TaskError{Reason: kimv1.ReasonGrantsPending, Message: "Removed access is revoked, and nothing else can be done in the cluster yet"}
)

func isPostponed(e *kimv1.TaskError) bool {
	return e != nil && slices.Contains([]string{hibernated.Reason, suspended.Reason, mayBeOutdated.Reason, grantsPending.Reason}, e.Reason)
}

// A situation holds the facts that decide what is done in one cluster.
type situation struct {
	rt *kimv1.Runtime
	// live is the Shoot of the Runtime's name, or nil until the garden has answered.
	live *gardener.Shoot
	// ours is the same Shoot if more than revocation is allowed, or else nil.
	ours *gardener.Shoot
	// outdated says that the Runtime may be older than its cluster. current says that the garden has shown that it is not.
	outdated, current bool
	// postponed is why no content is put in place now, or nil.
	postponed *kimv1.TaskError
	records   map[kimv1.Task]kimv1.TaskRecord
}

// assess takes an empty decision to mean that the garden has not answered yet.
func assess(e ownership.Evidence, owner ownership.Decision, hasKubeconfig, outdated bool) (s situation, allowed bool) {
	rt := e.Runtime
	s = situation{rt: rt, live: e.Shoot, postponed: grantsPending, records: map[kimv1.Task]kimv1.TaskRecord{}}
	s.outdated, s.current = outdated, owner.Verdict == ownership.Ours && !outdated
	for task, record := range rt.Status.InCluster {
		if record.UID != rt.UID {
			record = kimv1.TaskRecord{Listed: record.Listed}
		}
		s.records[task] = record
	}
	switch {
	case owner.Verdict == ownership.Absent || owner.Verdict == ownership.Anothers:
		return s, false
	case owner.Verdict == ownership.Ours && outdated:
	case owner.Verdict == ownership.Ours && owner.Conflict == "" && hasKubeconfig &&
		rt.Spec.Unreadable == "" && rt.DeletionTimestamp == nil && s.live.DeletionTimestamp == nil:
		s.ours, s.postponed = s.live, nil
	// Nobody has access yet to a cluster that no operator has been inside.
	case !rt.Provisioned() && len(s.records)+len(shoot.Checkpoint(rt).Cluster) == 0, owner.Verdict != ownership.Ours && !ownership.MayRevoke(e):
		return s, false
	}
	switch {
	case s.live != nil && s.live.Status.IsHibernated:
		s.postponed = hibernated
	case outdated:
		s.postponed = mayBeOutdated
	case rt.Suspended():
		s.postponed = suspended
	}
	return s, true
}

// forgetRemovals is for a restored Runtime that nobody has edited since. What its records say was removed may have been given back.
func (s situation) forgetRemovals() {
	for task, record := range s.records {
		record.Listed = ""
		s.records[task] = record
	}
}

// onlyRepeats tells whether the tasks would take access away for an edit that an earlier process has worked on already.
func (s situation) onlyRepeats(tasks []Task) bool {
	return slices.ContainsFunc(tasks, s.touches) && !slices.ContainsFunc(tasks, func(task Task) bool {
		return s.touches(task) && s.records[task.Name].Generation != s.rt.SpecGeneration()
	})
}

// due returns the tasks to run now.
func (s situation) due(tasks []Task, t timer, now time.Time) []Task {
	return slices.DeleteFunc(slices.Clone(tasks), func(task Task) bool {
		record, recorded := s.records[task.Name]
		current := record.Hash == cmp.Or(task.Hash, cluster.NoContent)
		switch {
		case !recorded || record.Generation != s.rt.SpecGeneration() || s.live != nil && record.ShootUID != s.live.UID || !now.Before(t.resyncAt):
			return false
		case record.LastError == nil:
			return current && !s.outdated
		case isPostponed(record.LastError):
			return s.postponed != nil && s.postponed.Reason == record.LastError.Reason && !current
		}
		return now.Before(t.retryAt)
	})
}

// touches tells whether a task that is due makes requests to the cluster.
func (s situation) touches(task Task) bool {
	if s.postponed == nil {
		return true
	}
	revocation := s.revocation(task)
	return s.postponed != hibernated && task.Revoke != nil && (!revocation.OnlyRemoved || len(revocation.Removed) > 0)
}

// revocation goes beyond the edits that we have seen only if the Runtime is known to be current. One that was
// restored from a backup does not list who was given access since.
func (s situation) revocation(task Task) cluster.Revocation {
	record := s.records[task.Name]
	return cluster.Revocation{
		OnlyRemoved:  !s.current && !s.editedWithoutList(record),
		Removed:      cluster.ParseListed(record.Listed).Without(task.Listed),
		GrantsFollow: s.postponed == nil,
	}
}

// editedWithoutList is true for an edit since a record of format 2, which does not say what the Runtime listed before.
func (s situation) editedWithoutList(record kimv1.TaskRecord) bool {
	unfinished := record.LastError != nil && !isPostponed(record.LastError)
	return !s.outdated && record.UID != "" && record.Listed == "" && (record.Generation < s.rt.SpecGeneration() || unfinished)
}

// listed forgets removed access once a Runtime that is known to be current has had it revoked.
func (s situation) listed(task Task, err error) string {
	record := s.records[task.Name]
	revoked := err == nil && s.touches(task)
	switch {
	case task.Revoke == nil, s.editedWithoutList(record) && !revoked:
		return ""
	case s.current && revoked:
		return task.Listed.String()
	}
	return cluster.ParseListed(record.Listed).With(task.Listed).String()
}

// record says what is known after a task has run, or has been postponed.
func (s situation) record(task Task, err error) kimv1.TaskRecord {
	hash, previous := cmp.Or(task.Hash, cluster.NoContent), s.previous(task)
	next := kimv1.TaskRecord{UID: s.rt.UID, ShootUID: previous.ShootUID, Generation: s.rt.SpecGeneration(), Hash: previous.Hash, LastError: cluster.Describe(err)}
	if s.live != nil {
		next.ShootUID = s.live.UID
	}
	next.Listed, next.SharedTenant = s.listed(task, err), ptr.Deref(task.SharedTenant, "")
	switch {
	case err == nil && s.postponed == nil:
		next.Hash = hash
	case s.outdated:
		next.Hash = "" // The record may have been restored too, and then says nothing about the cluster as it is.
	case previous.ShootUID != "" && previous.ShootUID != next.ShootUID, previous.Hash != hash && s.touches(task):
		// The cluster may now hold neither content, so going back to the earlier spec is a change too.
		next.Hash = ""
	}
	if err == nil && next.Hash != hash {
		next.LastError = s.postponed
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
	if earlier == "" && s.postponed == suspended && s.rt.Settled() {
		return kimv1.TaskRecord{Hash: cmp.Or(task.Hash, cluster.NoContent)}
	}
	return kimv1.TaskRecord{}
}

// failures lists the reasons of the tasks that have to be tried again.
func (s situation) failures(tasks []Task) (reasons []string) {
	for _, task := range tasks {
		if e := s.records[task.Name].LastError; e != nil && !isPostponed(e) {
			reasons = append(reasons, e.Reason)
		}
	}
	return reasons
}
