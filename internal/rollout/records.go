package rollout

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// An update is recorded in three places, since ordinary tools lose each of them. 'kubectl replace' drops the Runtime's
// annotation, a restore of objects drops the rollout's status, and a restore of etcd turns both back, but not the Shoot.

// SetRecord puts a rollout's record on a Runtime or a Shoot.
func SetRecord(object *metav1.ObjectMeta, rolloutName string, record kimv1.RolloutRecord) {
	metav1.SetMetaDataAnnotation(object, kimv1.AnnotationRolloutPrefix+rolloutName, encode(record))
}

// encode is for our own types, which cannot fail.
func encode[T any](value T) string {
	text, err := json.Marshal(value)
	utilruntime.Must(err)
	return string(text)
}

// DropOldRecords keeps the annotations of finished rollouts from piling up on a Runtime. The record of one that has changed
// machines stays until a later rollout changes those too, so that the last such change can be undone.
func DropOldRecords(rt *kimv1.Runtime, all []kimv1.RuntimeRollout, next kimv1.RolloutRecord) {
	over := func(uid types.UID) bool {
		return !slices.ContainsFunc(all, func(r kimv1.RuntimeRollout) bool {
			return !r.Finished() && (r.UID == uid || slices.Contains(r.Status.EarlierUIDs, uid))
		})
	}
	for name, record := range kimv1.RolloutRecords(rt) {
		lastOfItsKind := slices.ContainsFunc(record.Machines, func(earlier kimv1.MachineChange) bool {
			return poolNamed(rt, earlier.Pool) != nil && !slices.ContainsFunc(next.Machines, func(later kimv1.MachineChange) bool {
				return later.Pool == earlier.Pool && (later.New.Type != "" || earlier.New.Type == "") && (later.New.ImageVersion != "" || earlier.New.ImageVersion == "")
			})
		})
		exists := slices.ContainsFunc(all, func(r kimv1.RuntimeRollout) bool { return r.Name == name })
		if over(record.UID) && !beingUndone(name, all) && (!lastOfItsKind || !exists) {
			delete(rt.Annotations, kimv1.AnnotationRolloutPrefix+name)
		}
	}
	maps.DeleteFunc(rt.Annotations, func(key, value string) bool {
		return strings.HasPrefix(key, kimv1.AnnotationSkipRolloutPrefix) && value != "true" && over(types.UID(value))
	})
	maps.DeleteFunc(rt.Annotations, func(key, _ string) bool {
		name, isNote := strings.CutPrefix(key, kimv1.AnnotationSkipNotePrefix)
		return isNote && rt.Annotations[kimv1.AnnotationSkipRolloutPrefix+name] == ""
	})
}

func beingUndone(name string, all []kimv1.RuntimeRollout) bool {
	return slices.ContainsFunc(all, func(r kimv1.RuntimeRollout) bool { return !r.Finished() && r.Spec.Change.Undo == name })
}

// CopyRecords puts a Runtime's records on its Shoot, which is about to be written. The Runtime may have lost them
// by accident, so the rollouts' own lists count too, and only a rollout's own update removes any from the Shoot.
func CopyRecords(rt *kimv1.Runtime, all []kimv1.RuntimeRollout, desired *gardener.Shoot) {
	if rt.InRollout() {
		maps.DeleteFunc(desired.Annotations, func(key, _ string) bool {
			name, isRecord := strings.CutPrefix(key, kimv1.AnnotationRolloutPrefix)
			return isRecord && !beingUndone(name, all)
		})
	}
	for i := range all {
		updates := all[i].Status.Updates
		if n := slices.IndexFunc(updates, func(u kimv1.RolloutUpdate) bool { return u.Runtime == rt.Name }); n >= 0 && rt.Generation >= updates[n].Generation {
			SetRecord(&desired.ObjectMeta, all[i].Name, updates[n].RolloutRecord)
		}
	}
	for name, record := range kimv1.RolloutRecords(rt) {
		if record.State != kimv1.RolloutWaiting {
			SetRecord(&desired.ObjectMeta, name, record)
		}
	}
}

var states = []kimv1.RolloutState{kimv1.RolloutWaiting, kimv1.RolloutUpdating, kimv1.RolloutDone, kimv1.RolloutFailed, kimv1.RolloutSkipped}

// recordOn is nil unless a Runtime or a Shoot has a record with the rollout's name and change.
func (o *Observer) recordOn(object metav1.Object) *kimv1.RolloutRecord {
	record, found := kimv1.RolloutRecords(object)[o.rollout.Name]
	if !found || !slices.Contains(states, record.State) || record.Change != "" && record.Change != o.change {
		return nil
	}
	return &record
}

// EarlierUID is the UID in a record that the rollout made before it was restored or created again, or empty.
func (o *Observer) EarlierUID(object metav1.Object) types.UID {
	if record := o.recordOn(object); record != nil && record.UID != o.rollout.UID {
		return record.UID
	}
	return ""
}

// ownRecordOn takes a record from under an earlier UID as the rollout's own, and as older than any that it has made since.
func (o *Observer) ownRecordOn(object metav1.Object, m *Member) *kimv1.RolloutRecord {
	record := o.recordOn(object)
	if record == nil || record.UID == o.rollout.UID {
		return record
	}
	m.earlierUIDs = append(m.earlierUIDs, record.UID)
	// The name may also have been used again, for a Runtime that has new differences.
	_, onShoot := object.(*gardener.Shoot)
	if m.lacksUpdate(*record) && (onShoot || record.State == kimv1.RolloutDone) {
		return nil
	}
	record.UID, record.Serial = o.rollout.UID, 0
	return record
}

// recall finds the latest record of a member's update.
func (o *Observer) recall(m *Member, rt *kimv1.Runtime, live *gardener.Shoot) {
	var onShoot *kimv1.RolloutRecord
	if live != nil {
		onShoot = o.ownRecordOn(live, m)
	}
	newer := func(a, b *kimv1.RolloutRecord) bool { return a != nil && (b == nil || a.Serial > b.Serial) }
	m.stored = o.recordOn(rt)
	record, onlyInStatus := o.ownRecordOn(rt, m), false
	if update, listed := o.updates[m.Name]; listed && newer(&update.RolloutRecord, record) {
		record, onlyInStatus = &update.RolloutRecord, true
	}
	if newer(onShoot, record) {
		// The Shoot's copy says that there was an update, and not how that ended, so it is judged anew.
		record, onlyInStatus = onShoot, false
		record.State, record.Reason, record.Message = kimv1.RolloutUpdating, "", ""
		record.StartTime = metav1.NewTime(o.now.Truncate(time.Second))
	}
	failure, failed := o.failures[m.Name]
	if !failed && record == nil && o.damaged(rt) {
		failure, failed = kimv1.RolloutFailure{Reason: kimv1.ReasonUpdateFailed, Message: "its annotation " + kimv1.AnnotationRolloutPrefix + o.rollout.Name + " cannot be read"}, true
	}
	if failed {
		record = cmp.Or(record, &kimv1.RolloutRecord{UID: o.rollout.UID, Stage: failure.Stage, StartTime: o.rollout.CreationTimestamp})
		record.State, record.Reason, record.Message = kimv1.RolloutFailed, failure.Reason, cmp.Or(failure.Message, record.Message)
	}
	if record == nil || record.State == kimv1.RolloutWaiting {
		return
	}
	o.repair(record)
	m.Record, m.reachedShoot = record, onShoot != nil && onShoot.Serial >= record.Serial
	m.reserved = onlyInStatus && !failed && m.untouched(*record)
}

// damaged tells whether a Runtime has the rollout's annotation, with a value that is no record.
func (o *Observer) damaged(rt *kimv1.Runtime) bool {
	_, annotated := rt.Annotations[kimv1.AnnotationRolloutPrefix+o.rollout.Name]
	return annotated && !slices.Contains(states, kimv1.RolloutRecords(rt)[o.rollout.Name].State)
}

// repair makes a record safe to judge by.
func (o *Observer) repair(record *kimv1.RolloutRecord) {
	if stages := o.rollout.Spec.Stages; !slices.ContainsFunc(stages, func(s kimv1.RolloutStage) bool { return s.Name == record.Stage }) {
		record.Stage = stages[0].Name
	}
	// Format 2 also lists the conditions that were Progressing, and to leave out all of them would judge nothing.
	if len(record.UnhealthyBefore) >= len(shoot.HealthConditions) {
		record.UnhealthyBefore = nil
	}
}
