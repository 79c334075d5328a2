package status

import (
	"errors"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// builtShoot is at its generation 3, which has succeeded.
func builtShoot() *gardener.Shoot {
	return &gardener.Shoot{
		ObjectMeta: metav1.ObjectMeta{UID: "shoot", Generation: 3},
		Status: gardener.ShootStatus{
			ObservedGeneration: 3,
			LastOperation:      &gardener.LastOperation{Type: "Reconcile", State: "Succeeded", Progress: 100, LastUpdateTime: metav1.NewTime(now.Add(-time.Hour))},
			Conditions:         []gardener.Condition{{Type: gardener.ShootAPIServerAvailable, Status: gardener.ConditionTrue}},
		},
	}
}

// edited has a generation that no pass has finished yet.
func edited() Facts {
	rt := &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Generation: 2}}
	Acknowledge(rt, nil, now)
	return Facts{Runtime: rt, Shoot: builtShoot(), Records: RecordsOf(rt), Now: now}
}

// settled has the status of a pass in which all was done.
func settled() Facts {
	f := edited()
	f.Runtime.Status = Derive(f, endedWith(nil)).Status
	return f
}

func endedWith(errs ...error) (outcomes []Outcome) {
	for _, err := range errs {
		o := Of(err)
		o.Condition = Provisioned
		outcomes = append(outcomes, o)
	}
	return outcomes
}

func stateAfter(f Facts, outcomes []Outcome) string {
	rt := kimv1.Runtime{Status: Derive(f, outcomes).Status}
	return string(rt.Status.State) + " " + rt.Summary().Reason
}

func TestTheOutcomesGiveTheState(t *testing.T) {
	unknown := errors.New("unknown")
	for name, c := range map[string]struct {
		errs            []error
		edited, settled string
	}{
		"all done":                {[]error{nil, ErrSkipped, Warn("Odd", "")}, "Ready Ready", "Ready Ready"},
		"no step has run":         {nil, "Pending NewGeneration", "Ready Ready"},
		"the first wait":          {[]error{nil, Wait("First", ""), Wait("Second", "")}, "Pending First", "Pending First"},
		"an error beats a wait":   {[]error{Wait("Slow", ""), unknown}, "Pending KCPUnavailable", "Pending KCPUnavailable"},
		"a stall beats an error":  {[]error{unknown, Stall("Wrong", "")}, "Failed Wrong", "Failed Wrong"},
		"an invalid Runtime":      {[]error{&shoot.Invalid{Reason: "Wrong"}}, "Failed Wrong", "Failed Wrong"},
		"a moment's work":         {[]error{Continue("Soon", "")}, "Pending Soon", "Pending Soon"},
		"trouble in upkeep":       {[]error{nil, AsUpkeep(unknown)}, "Pending KCPUnavailable", "Ready Ready"},
		"a stall in upkeep":       {[]error{AsUpkeep(Stall("Wrong", ""))}, "Failed Wrong", "Failed Wrong"},
		"upkeep beside a wait":    {[]error{Wait("Slow", ""), AsUpkeep(unknown)}, "Pending KCPUnavailable", "Pending KCPUnavailable"},
		"upkeep after a change":   {[]error{ErrChanged, AsUpkeep(Wait("Slow", ""))}, "Pending Slow", "Pending Slow"},
		"a change that is done":   {[]error{ErrChanged, nil}, "Ready Ready", "Ready Ready"},
		"a step of several parts": {[]error{new(Combine(endedWith(Continue("Owed", ""), AsUpkeep(unknown))))}, "Pending KCPUnavailable", "Pending KCPUnavailable"},
	} {
		NewWithT(t).Expect(stateAfter(edited(), endedWith(c.errs...))).To(Equal(c.edited), name+", after an edit")
		NewWithT(t).Expect(stateAfter(settled(), endedWith(c.errs...))).To(Equal(c.settled), name+", when settled")
	}
}

func TestTheRuntimeHasASayInTheState(t *testing.T) {
	trouble := endedWith(nil, AsUpkeep(Wait("Slow", "")))
	for name, c := range map[string]struct {
		change   func(*Facts)
		outcomes []Outcome
		want     string
	}{
		"a request": {func(f *Facts) { f.Runtime.Annotations = map[string]string{kimv1.AnnotationForce: "true"} }, trouble, "Pending Slow"},
		"no Shoot":  {func(f *Facts) { f.Runtime.Generation, f.Shoot = 3, nil }, endedWith(nil), "Pending NewGeneration"},
		"a hold": {
			func(*Facts) {}, append(endedWith(Wait(kimv1.ReasonMayBeOutdated, "")), Outcome{Severity: Stalled, Reason: "Wrong"}), "Pending MayBeOutdated",
		},
		"a deletion": {
			func(f *Facts) { f.Runtime.DeletionTimestamp = &metav1.Time{Time: now} },
			[]Outcome{{Severity: Waiting, Reason: "Held", Condition: Deprovisioned}, {Severity: Stalled, Reason: "Wrong"}}, "Terminating Held",
		},
	} {
		f := settled()
		c.change(&f)
		NewWithT(t).Expect(stateAfter(f, c.outcomes)).To(Equal(c.want), name)
	}
}

func TestReadyNeedsARecordOfThisShootAndGeneration(t *testing.T) {
	failed := func(reason string, terminal bool) kimv1.TaskRecord {
		return kimv1.TaskRecord{ShootUID: "shoot", Generation: 2, LastError: &kimv1.TaskError{Reason: reason, Terminal: terminal}}
	}
	for name, c := range map[string]struct {
		record          kimv1.TaskRecord
		edited, settled string
	}{
		"done":             {kimv1.TaskRecord{ShootUID: "shoot", Generation: 2, Hash: "wanted"}, "Ready Ready", "Ready Ready"},
		"none":             {kimv1.TaskRecord{}, "Pending Configuring", "Ready Ready"},
		"older generation": {kimv1.TaskRecord{ShootUID: "shoot", Generation: 1, Hash: "wanted"}, "Pending Configuring", "Ready Ready"},
		"other content":    {kimv1.TaskRecord{ShootUID: "shoot", Generation: 2, Hash: "other"}, "Pending Configuring", "Ready Ready"},
		"earlier Shoot":    {kimv1.TaskRecord{ShootUID: "earlier", Generation: 2, Hash: "wanted"}, "Pending Configuring", "Pending Configuring"},
		"restored status":  {kimv1.TaskRecord{UID: "earlier", ShootUID: "shoot", Generation: 2, Hash: "wanted"}, "Pending Configuring", "Pending Configuring"},
		"was held":         {failed(kimv1.ReasonMayBeOutdated, false), "Pending Configuring", "Pending Configuring"},
		"unreachable":      {failed(kimv1.ReasonClusterErr, false), "Pending ClusterUnavailable", "Ready Ready"},
		"access left":      {failed(kimv1.ReasonAccessNotRevoked, false), "Pending AccessNotRevoked", "Pending AccessNotRevoked"},
		"suspended":        {failed(kimv1.ReasonSuspended, false), "Pending Suspended", "Pending Suspended"},
		"name taken":       {failed(kimv1.ReasonConflict, false), "Ready Ready", "Ready Ready"},
		"bad input":        {failed(kimv1.ReasonConversionErr, true), "Failed ConversionErr", "Failed ConversionErr"},
	} {
		stateWithRecord := func(f Facts) string {
			f.Runtime.Status.InCluster = map[kimv1.Task]kimv1.TaskRecord{kimv1.TaskInfo: c.record}
			return stateAfter(f, endedWith(OfTask(f.Runtime, f.Shoot, kimv1.TaskInfo, "wanted")))
		}
		NewWithT(t).Expect(stateWithRecord(edited())).To(Equal(c.edited), name+", after an edit")
		NewWithT(t).Expect(stateWithRecord(settled())).To(Equal(c.settled), name+", when settled")
	}
}

func TestOnlyTheOldOperatorsConditionsAreDropped(t *testing.T) {
	f := edited()
	f.StepConditions = []string{kimv1.ConditionConfigured}
	f.Runtime.Status.Conditions = []metav1.Condition{{Type: "KymaSystemNSCreated"}, {Type: kimv1.ConditionConfigured}, {Type: "OfAnEarlierPass", ObservedGeneration: 1}}
	derived := Derive(f, append(endedWith(nil), Outcome{Severity: Done, Condition: Condition{Type: "OfANewStep", Reason: "Done"}}))
	NewWithT(t).Expect(derived.Status.Conditions).To(ConsistOf(
		HaveField("Type", kimv1.ConditionConfigured), HaveField("Type", "OfAnEarlierPass"), HaveField("Type", kimv1.ConditionReady),
		HaveField("Type", kimv1.ConditionProvisioned), HaveField("Type", kimv1.ConditionShootHealthy),
		And(HaveField("Type", "OfANewStep"), HaveField("LastTransitionTime.Time", now))))
}

func TestARoutineReconcileIsWorthNoWrite(t *testing.T) {
	state := func(state gardener.LastOperationState) func(*gardener.Shoot) {
		return func(live *gardener.Shoot) {
			live.Status.LastOperation.State, live.Status.LastOperation.LastUpdateTime = state, metav1.NewTime(now)
		}
	}
	health := func(status gardener.ConditionStatus) func(*gardener.Shoot) {
		return func(live *gardener.Shoot) { live.Status.Conditions[0].Status = status }
	}
	type changes = []func(*gardener.Shoot)
	for name, c := range map[string]struct {
		changes changes
		news    shoot.News
		write   bool
	}{
		"a heartbeat":     {nil, shoot.NoNews, false},
		"its progress":    {changes{state("Processing")}, shoot.NoNews, false},
		"its success":     {changes{state("Succeeded"), health(gardener.ConditionProgressing)}, shoot.AwaitedCheck, false},
		"the next check":  {changes{state("Succeeded")}, shoot.NoNews, false},
		"its error":       {changes{state("Error")}, shoot.Urgent, true},
		"a failed check":  {changes{state("Processing"), health(gardener.ConditionFalse)}, shoot.Urgent, true},
		"a lasting spell": {changes{health(gardener.ConditionProgressing)}, shoot.AwaitedCheck, true},
		"a migration":     {changes{state("Processing"), func(live *gardener.Shoot) { live.Status.LastOperation.Type = "Migrate" }}, shoot.Urgent, true},
		"a new generation": {
			changes{state("Processing"), func(live *gardener.Shoot) { live.Generation, live.Status.ObservedGeneration = 4, 4 }}, shoot.Urgent, true,
		},
		"a confined Shoot": {
			changes{state("Succeeded"), func(live *gardener.Shoot) {
				live.Spec.Maintenance = &gardener.Maintenance{ConfineSpecUpdateRollout: new(true)}
			}}, shoot.Urgent, true,
		},
	} {
		g, f := NewWithT(t), settled()
		for _, change := range c.changes {
			change(f.Shoot)
		}
		g.Expect(shoot.NewsOf(builtShoot(), f.Shoot, new(shoot.ReportedIn(f.Runtime.Status.Shoot)))).To(Equal(c.news), name)
		g.Expect(Derive(f, endedWith(nil)).WorthAWrite).To(Equal(c.write), name)
	}
}

func TestAReviewShowsOnlyForWhatItWasMadeOf(t *testing.T) {
	g, f := NewWithT(t), settled()
	f.Review = NewReview(f.Runtime, f.Shoot, shoot.Review{Differences: []shoot.Change{{Path: "spec.provider.workers[a].machine.type", From: `"s"`, To: `"l"`}}})
	g.Expect(f.Review.ShownIn(f.Runtime)).To(BeFalse())
	shown := &kimv1.Runtime{Status: Derive(f, endedWith(nil)).Status}
	g.Expect(f.Review.ShownIn(shown)).To(BeTrue())
	g.Expect(shown.Status.Differences).To(And(HaveField("Fields", ConsistOf("spec.provider.workers[a].machine.type")), HaveField("RollsNodes", true)))

	g.Expect(Derive(f, endedWith(Wait("Slow", ""))).Status.Differences).To(BeNil(), "while work is under way")
	f.Shoot.Generation++
	g.Expect(Derive(f, endedWith(nil)).Status.Differences).To(BeNil(), "for another generation of the Shoot")
}
