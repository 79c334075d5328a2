package rollout_test

import (
	"math"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
)

// afterABadImage has four clusters on the new image, of which the last is Failed, and an undo that takes one at a time.
func afterABadImage(t *testing.T) *world {
	w := newWorld(t, 4, "stages: [{name: all}]")
	w.sites[3].harm = failsOperation
	w.reconcileRollout(math.MaxInt)
	w.settle(0, 1, 2, 3)
	w.reconcileRollout(math.MaxInt)
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Aborted = true })
	w.earlier = []kimv1.RuntimeRollout{*w.rollout}
	w.rollout = &kimv1.RuntimeRollout{ObjectMeta: w.newMeta("undo"), Spec: kimv1.RuntimeRolloutSpec{
		Change: kimv1.RolloutChange{Undo: "test"}, Stages: []kimv1.RolloutStage{{Name: "all", MaxConcurrent: 1}},
	}}
	return w
}

func (w *world) finish() (order []string) {
	for range 10 {
		for _, s := range w.reconcileRollout(math.MaxInt) {
			order = append(order, s.name)
		}
		w.reconcileRollout(math.MaxInt) // Before the Runtime controller has seen the request.
		w.settle(0, 1, 2, 3)
	}
	return order
}

func TestAnUndoTakesTheBrokenClusterFirst(t *testing.T) {
	w := afterABadImage(t)
	w.Expect(w.finish()).To(Equal([]string{"rt00003", "rt00000", "rt00001", "rt00002"}))
	w.Expect(w.standing()).To(Equal("Completed Completed: 4 updated, 0 failed, 0 skipped; 0 still lack the change"))
}

func TestAnUndoWaitsUntilItsRolloutIsOver(t *testing.T) {
	w := afterABadImage(t)
	w.earlier[0].Spec.Aborted = false
	w.Expect(w.finish()).To(BeEmpty())
	w.Expect(w.standing()).To(HavePrefix("Halted CheckFailed: the rollout test is not over"))
}

func TestAnUndoRefusesWhereNothingHasTheOldValue(t *testing.T) {
	w := afterABadImage(t)
	for _, s := range w.sites[:2] {
		record := kimv1.RolloutRecords(s.runtime)["test"]
		record.Machines, record.MachinesRecorded = nil, false
		rollout.SetRecord(&s.runtime.ObjectMeta, "test", record)
		rollout.SetRecord(&s.shoot.ObjectMeta, "test", record)
		w.watch(s)
	}
	const path = "spec.provider.workers[main].machine.image.version"
	w.sites[1].runtime.Status.History = []kimv1.Operation{{
		Rollout: "test", StartTime: metav1.NewTime(w.now), Changes: path, Values: []kimv1.ValueChange{{Field: path, Old: `"1.0.0"`, New: `"2.0.0"`}},
	}}
	w.Expect(w.finish()).To(ConsistOf("rt00001", "rt00002", "rt00003"))
	w.Expect(w.rollout.Status.LeftOut).To(ConsistOf(kimv1.RuntimeGroup{Cause: rollout.CauseNotRecorded, Count: 1, Examples: []string{"rt00000"}}))
	w.Expect(w.sites[1].reached()).To(BeFalse())
}

func TestACalendarHoldsUpdatesUnlessItIsAnEmergency(t *testing.T) {
	w := newWorld(t, 2, "stages: [{name: all}]")
	w.sites[1].setWindow(2*time.Hour, time.Hour)
	w.watch(w.sites[1])
	w.calendars = []kimv1.RolloutCalendar{{ObjectMeta: w.newMeta("office"), Spec: kimv1.RolloutCalendarSpec{
		TimeZone: "UTC", Hours: []kimv1.CalendarHours{{Days: []kimv1.Weekday{"Tuesday"}, Start: "08:00", End: "16:00"}},
	}}}
	w.Expect(w.reconcileRollout(math.MaxInt)).To(BeEmpty())
	w.Expect(w.standing()).To(Equal("Waiting Calendar: The next update in the stage all can start at 2030-01-08T08:00:00Z, since it is outside the hours of the calendar office"))
	w.Expect(w.rollout.Status.LeftOut).To(ConsistOf(HaveField("Cause", ContainSubstring("have no time in common"))))
	forecast, err := rollout.Forecast(w.rollout, w.gather(false, nil).Fleet, w.now, time.Hour)
	w.Expect(forecast.Stages[0].End, err).To(BeTemporally("==", midnight.Add(33*time.Hour)))

	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Emergency = "CVE" })
	w.Expect(w.reconcileRollout(math.MaxInt)).To(HaveLen(1))
	w.Expect(w.standing()).To(ContainSubstring("An emergency"))
}
