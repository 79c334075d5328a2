package runtime

import (
	"errors"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clocktesting "k8s.io/utils/clock/testing"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/ownership"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func newPass() *pass {
	p := &pass{Reconciler: &Reconciler{Fleet: fleet.Fleet{Clock: clocktesting.NewFakePassiveClock(now)}}, backoff: &backoff{}, checkpoint: &kimv1.Checkpoint{}}
	p.Runtime = &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Generation: 2}}
	return p
}

// end lets steps end with these errors, and returns the state and the reason.
func end(t *testing.T, p *pass, errs ...error) string {
	t.Helper()
	for _, err := range errs {
		o := outcomeOf(err, p.backoff.failures)
		o.condition = provisioned
		p.outcomes = append(p.outcomes, o)
	}
	p.deriveStatus(t.Context())
	return string(p.status.State) + " " + meta.FindStatusCondition(p.status.Conditions, kimv1.ConditionReady).Reason
}

func TestTheWorstOutcomeGivesTheState(t *testing.T) {
	race := retry("Garden", "writing", apierrors.NewAlreadyExists(schema.GroupResource{}, "name"))
	for _, c := range []struct {
		errs     []error
		settled  bool
		failures int
		want     string
	}{
		{[]error{nil, errSkip, warn("Odd", "")}, false, 0, "Ready Ready"},
		{[]error{nil, wait("First", ""), wait("Second", "")}, false, 0, "Pending First"},
		{[]error{wait("Slow", ""), errors.New("unknown")}, false, 0, "Pending KCPUnavailable"},
		{[]error{errors.New("unknown"), stall("Wrong", "")}, false, 0, "Failed Wrong"},
		{[]error{errors.New("unknown")}, true, 0, "Ready Ready"},
		{[]error{stall("Wrong", "")}, true, 0, "Failed Wrong"},
		{[]error{race}, false, 1, "Pending NewGeneration"},
		{[]error{race}, false, quietRaces, "Pending Garden"},
	} {
		p := newPass()
		p.settled, p.backoff.failures = c.settled, c.failures
		NewWithT(t).Expect(end(t, p, c.errs...)).To(Equal(c.want))
	}
}

func TestOnlyTheOldOperatorsConditionsAreDropped(t *testing.T) {
	g, p := NewWithT(t), newPass()
	p.status.Conditions = []metav1.Condition{{Type: "KymaSystemNSCreated"}, {Type: kimv1.ConditionConfigured}, {Type: "OfAnEarlierPass", ObservedGeneration: 1}}
	p.outcomes = []outcome{{severity: done, condition: condition{"OfANewStep", "Done", ""}}}
	p.deriveStatus(t.Context())
	g.Expect(p.status.Conditions).To(ConsistOf(
		HaveField("Type", kimv1.ConditionConfigured), HaveField("Type", "OfAnEarlierPass"), HaveField("Type", kimv1.ConditionReady),
		And(HaveField("Type", "OfANewStep"), HaveField("LastTransitionTime.Time", now))))
}

func TestReadyNeedsARecordOfThisShootAndGeneration(t *testing.T) {
	failed := func(reason string, terminal bool) kimv1.TaskRecord {
		return kimv1.TaskRecord{ShootUID: "shoot", Generation: 2, LastError: &kimv1.TaskError{Reason: reason, Terminal: terminal}}
	}
	for name, c := range map[string]struct {
		record             kimv1.TaskRecord
		changed, unchanged string
	}{
		"done":             {kimv1.TaskRecord{ShootUID: "shoot", Generation: 2, Hash: "wanted"}, "Ready Ready", "Ready Ready"},
		"none":             {kimv1.TaskRecord{}, "Pending Configuring", "Ready Ready"},
		"older generation": {kimv1.TaskRecord{ShootUID: "shoot", Generation: 1, Hash: "wanted"}, "Pending Configuring", "Ready Ready"},
		"other content":    {kimv1.TaskRecord{ShootUID: "shoot", Generation: 2, Hash: "other"}, "Pending Configuring", "Ready Ready"},
		"earlier Shoot":    {kimv1.TaskRecord{ShootUID: "earlier", Generation: 2, Hash: "wanted"}, "Pending Configuring", "Pending Configuring"},
		"restored status":  {kimv1.TaskRecord{UID: "earlier", ShootUID: "shoot", Generation: 2, Hash: "wanted"}, "Pending Configuring", "Pending Configuring"},
		"unreachable":      {failed(kimv1.ReasonClusterErr, false), "Pending ClusterUnavailable", "Ready Ready"},
		"access left":      {failed(kimv1.ReasonAccessNotRevoked, false), "Pending AccessNotRevoked", "Pending AccessNotRevoked"},
		"suspended":        {failed(kimv1.ReasonSuspended, false), "Pending Suspended", "Pending Suspended"},
		"name taken":       {failed(kimv1.ReasonConflict, false), "Ready Ready", "Ready Ready"},
		"bad input":        {failed(kimv1.ReasonConversionErr, true), "Failed ConversionErr", "Failed ConversionErr"},
	} {
		for settled, want := range map[bool]string{false: c.changed, true: c.unchanged} {
			p := newPass()
			p.Live, p.settled = &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{UID: "shoot"}}, settled
			p.status.InCluster = map[kimv1.Task]kimv1.TaskRecord{kimv1.TaskInfo: c.record}
			err := p.awaitTask(kimv1.TaskInfo, "wanted")
			p.Live = nil // Without a builder, there can be no review.
			NewWithT(t).Expect(end(t, p, err)).To(Equal(want), "%s, settled: %t", name, settled)
		}
	}
}

func TestARuntimeOutlivesAClusterThatMayRun(t *testing.T) {
	for name, c := range map[string]struct {
		verdict ownership.Verdict
		sent    time.Duration
		want    string
	}{
		"gone":                        {ownership.Absent, 0, ""},
		"another's":                   {ownership.Anothers, 0, ""},
		"disputed":                    {ownership.Disputed, 0, kimv1.ReasonConflict},
		"just asked for, unanswered":  {ownership.Absent, admissionTime - time.Second, kimv1.ReasonShootDeleting},
		"asked for long enough since": {ownership.Absent, admissionTime, ""},
	} {
		p := newPass()
		p.status.Deletion = &kimv1.DeletionStatus{Phase: kimv1.DeletionStarted}
		p.owner.Verdict = c.verdict
		if c.sent > 0 {
			p.checkpoint.UnansweredCreate = &metav1.Time{Time: now.Add(-c.sent)}
		}
		NewWithT(t).Expect(outcomeOf(p.awaitAbsence(t.Context()), 0).reason).To(Equal(c.want), name)
	}
}

func TestANewLeaderWaitsForAShootThatTheLastOneMayHaveAskedFor(t *testing.T) {
	g, p := NewWithT(t), newPass()
	p.owner.Verdict, p.Login, p.status.Deletion, p.backoff.deletionSeen = ownership.Absent, &corev1.ConfigMap{}, &kimv1.DeletionStatus{}, now
	g.Expect(p.awaitAbsence(t.Context())).To(MatchError(ContainSubstring("whether Gardener still creates the Shoot")))
	p.backoff.seenAlive = true
	g.Expect(p.lastPossibleCreate()).To(BeZero(), "this leader knows of its own requests")
}

func TestAFailedDeletionWaitsForItsRetry(t *testing.T) {
	g, p := NewWithT(t), newPass()
	p.RetryDelay, p.owner.Verdict = time.Minute, ownership.Ours
	p.status.Deletion = &kimv1.DeletionStatus{}
	p.Live = &gardener.Shoot{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: &metav1.Time{Time: now}}}
	p.Live.Status.LastOperation = &gardener.LastOperation{State: gardener.LastOperationStateFailed, Description: "a volume is in use", LastUpdateTime: metav1.NewTime(now)}
	g.Expect(deleteShoot(t.Context(), p)).To(MatchError(ContainSubstring("a volume is in use")))
	g.Expect(p.finish(t.Context(), nil).RequeueAfter).To(Equal(time.Minute))
}
