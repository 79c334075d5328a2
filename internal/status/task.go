package status

import (
	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// ErrConfiguring is the outcome while the controller that works inside the cluster has yet to report.
var ErrConfiguring = Continue(kimv1.ReasonConfiguring, "Configuring the cluster")

// OfTask is done when a task's record is about this Shoot and this generation, and has no error. A task
// whose content can change within a generation must also have the given hash.
func OfTask(rt *kimv1.Runtime, live *gardener.Shoot, task kimv1.Task, hash string) error {
	record, recorded := rt.Status.InCluster[task]
	ofAnotherObject := recorded && record.UID != rt.UID || record.ShootUID != "" && record.ShootUID != live.UID
	behind := record.ShootUID != live.UID || record.Generation != rt.Generation || record.LastError == nil && hash != "" && record.Hash != hash
	switch {
	case ofAnotherObject:
		return ErrConfiguring
	case behind:
		return AsUpkeep(ErrConfiguring)
	case record.LastError == nil:
		return nil
	}
	return ofTaskError(record.LastError)
}

// ofTaskError has no Cause, since the other controller backs off.
func ofTaskError(e *kimv1.TaskError) error {
	if e.Terminal {
		return Stall(e.Reason, "%s", e.Message)
	}
	switch e.Reason {
	case kimv1.ReasonMayBeOutdated:
		return ErrConfiguring
	case kimv1.ReasonSuspended:
		return Wait(e.Reason, "%s", e.Message)
	case kimv1.ReasonAccessNotRevoked:
		return &Outcome{Severity: Transient, Reason: e.Reason, Message: e.Message}
	case kimv1.ReasonConflict:
		// A customer's own object in the place of ours must not block the customer's updates.
		return Warn(e.Reason, "%s", e.Message)
	case kimv1.ReasonGrantsPending:
		return AsUpkeep(ErrConfiguring)
	case kimv1.ReasonClusterErr, kimv1.ReasonClusterRefused:
		return &Outcome{Severity: Transient, Reason: e.Reason, Message: e.Message, Upkeep: true}
	}
	return AsUpkeep(Wait(e.Reason, "%s", e.Message))
}
