package rollout_test

import (
	"slices"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
)

func resume(*kimv1.RuntimeRolloutSpec) {}

func TestStagesRunInTurn(t *testing.T) {
	w := newWorld(t, 10, `stages: [{name: canary, selector: {matchLabels: {ring: canary}}, soak: 1h}, {name: early, limit: 25%, maxConcurrent: 2}, {name: rest, limit: 4, approval: true}]`)
	w.fleet[7].Labels["ring"], w.fleet[9].Created = "canary", midnight.Add(time.Second)
	w.expect("Progressing", 7)
	w.succeed(7)
	w.expect("Waiting Soak: .* until 2030-01-07T01:00:00Z")
	w.Expect(w.decide().Wake).To(Equal(midnight.Add(time.Hour)))
	w.wait(time.Hour)
	w.expect("Progressing", 0, 1)
	w.succeed(1)
	w.expect("early has 2 updating and 0 waiting", 2)

	// A place that a deletion frees must not draw a Runtime into a stage that is over.
	w.succeed(0, 2)
	w.expect("Waiting Approval: The stage rest needs")
	w.fleet = w.fleet[1:]
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Approvals, spec.Paused = []string{"rest"}, true })
	w.expect("Paused")
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Paused = false })
	w.expect("Progressing", 3, 4, 5, 6)
	w.succeed(3, 4, 5, 6)
	w.expect("Completed: 7 updated, 0 failed, 0 skipped, 1 in no stage")
	w.Expect(w.leftOut()).To(ConsistOf("1 no stage takes it", "1 created after the rollout"))
}

func TestAStageThatUpdatedNothingOpensNoOther(t *testing.T) {
	for name, spoil := range map[string]func(*world){
		"up to date": func(w *world) { w.fleet[0].Effect = rollout.Effect{} },
		"suspended":  func(w *world) { w.fleet[0].Obstacle = "suspended" },
		"unhealthy throughout": func(w *world) {
			w.fleet[0].Unhealthy, w.fleet[0].Broken = nodesDown, nodesDown
			w.expect("Progressing", 0)
			w.succeed(0)
		},
		"deleted in the soak": func(w *world) {
			w.expect("Progressing", 0)
			w.succeed(0)
			w.expect("Soak")
			w.fleet = w.fleet[1:]
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 2, `stages: [{name: canary, limit: 1, soak: 1h}, {name: rest}]`)
			spoil(w)
			w.step()
			w.wait(time.Hour)
			w.expect("Waiting Approval: The stage canary .* proves nothing")
			w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Approvals = []string{"rest"} })
			w.expect("Progressing", 1)
		})
	}
}

func TestHowAnUpdateEnds(t *testing.T) {
	ready := func(m *rollout.Member) { m.Ready, m.Effect = true, rollout.Effect{} }
	sick := func(m *rollout.Member) { m.Unhealthy, m.Broken = nodesDown, nodesDown }
	failed := func(m *rollout.Member) { m.Failed, m.Verdict = true, "GardenerErr: no quota" }
	apiDown := func(m *rollout.Member) {
		m.Unhealthy = append(slices.Clone(m.Unhealthy), gardener.ShootAPIServerAvailable)
		m.Broken = m.Unhealthy
	}
	type edits = []func(*rollout.Member)
	for name, c := range map[string]struct {
		before, after edits
		late          bool
		want          string
	}{
		"Ready and healthy":           {after: edits{ready}, want: "Done"},
		"Ready, but not healthy yet":  {after: edits{ready, sick}, want: "Updating"},
		"never healthy":               {after: edits{ready, sick}, late: true, want: `Failed Unhealthy \[EveryNodeReady] is not true after 2h`},
		"never Ready":                 {late: true, want: "Failed Timeout not Ready after 2h"},
		"Failed":                      {after: edits{failed}, want: "Failed UpdateFailed GardenerErr: no quota"},
		"Failed after an edit":        {after: edits{failed, func(m *rollout.Member) { m.Generation++ }}, want: "Failed UpdateFailed it was also edited"},
		"as unhealthy as before":      {before: edits{sick}, after: edits{ready}, want: "Done"},
		"Failed and unhealthy before": {before: edits{sick}, after: edits{failed}, want: "Skipped .* unhealthy before"},
		"worse than before":           {before: edits{sick}, after: edits{ready, apiDown}, late: true, want: `Failed Unhealthy \[APIServerAvailable]`},
		"taken back":                  {after: edits{func(m *rollout.Member) { m.Ready = true }}, want: "Skipped .* taken back"},
		"hibernated":                  {after: edits{ready, func(m *rollout.Member) { m.Interruption = "hibernated" }}, want: "Skipped +hibernated"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 1, `stages: [{name: all}]`)
			m := &w.fleet[0]
			for _, edit := range c.before {
				edit(m)
			}
			w.expect("Progressing", 0)
			for _, edit := range c.after {
				edit(m)
			}
			if w.wait(119 * time.Minute); c.late {
				w.Expect(w.decide()).To(And(HaveField("Results", BeEmpty()), HaveField("Wake", midnight.Add(2*time.Hour))))
				w.wait(time.Minute)
			}
			w.step()
			w.Expect(string(m.Record.State) + " " + m.Record.Reason + " " + m.Record.Message).To(MatchRegexp("^" + c.want))
		})
	}
}

func TestASoakEndsOnlyInHealth(t *testing.T) {
	soaking := func() *world {
		w := newWorld(t, 2, `stages: [{name: canary, limit: 1, soak: 1h}, {name: rest}]`)
		w.expect("Progressing", 0)
		w.succeed(0)
		w.expect("Soak")
		w.wait(59 * time.Minute)
		w.fleet[0].Unhealthy = nodesDown
		return w
	}
	w := soaking()
	w.fleet[0].Broken = nodesDown
	w.expect(`Halted TooManyFailures: .*rt00000: \[EveryNodeReady] turned false`)

	for _, recovers := range []bool{true, false} {
		w = soaking()
		w.wait(time.Hour)
		if w.expect(`Waiting Soak: .*ends when \[EveryNodeReady] is true on rt00000`); recovers {
			w.fleet[0].Unhealthy = nil
			w.expect("Progressing", 1)
		} else {
			w.wait(2 * time.Hour)
			w.expect("Halted TooManyFailures")
		}
	}
}

func TestAHaltLastsUntilAPersonActs(t *testing.T) {
	halted := func() *world {
		w := newWorld(t, 3, `stages: [{name: all, maxConcurrent: 1}]`)
		w.expect("Progressing", 0)
		w.fleet[0].Failed = true
		w.expect("Halted TooManyFailures")
		w.succeed(0)
		w.edit(resume)
		w.expect("Halted TooManyFailures")
		return w
	}
	w := halted()
	w.fleet[0].SkipRequested = true
	w.expect("Progressing", 1)

	w = halted()
	w.fleet[0].Record, w.fleet[0].Effect = nil, behind
	w.edit(resume)
	w.expect("Halted TooManyFailures")
	w.fleet[0].Created = midnight.Add(time.Hour)
	w.edit(resume)
	w.expect("Halted TooManyFailures")
	w.fleet = w.fleet[1:]
	w.edit(resume)
	w.expect("Halted TooManyFailures")
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.MaxFailures = 1 })
	w.expect("Progressing", 1)
	w.Expect(w.rollout.Status.Stages[0].Failed).To(Equal(1))
}

func TestMeddlingFreesNoPlace(t *testing.T) {
	w := newWorld(t, 4, `stages: [{name: canary, selector: {matchLabels: {ring: canary}}, maxConcurrent: 1}]`)
	w.fleet[1].Labels["ring"], w.fleet[2].Labels["ring"] = "canary", "canary"
	w.expect("Progressing", 1)
	w.fleet[1].SkipRequested, w.fleet[0].Labels["ring"] = true, "canary"
	w.expect("1 updating and 2 waiting")
	w.fleet[1].Record, w.fleet[1].SkipRequested, w.fleet[1].Damaged = nil, false, true
	w.expect("Halted TooManyFailures: .*rt00001: .* cannot be read")
}

func TestTheCheckComesBeforeTheFirstWrite(t *testing.T) {
	w := newWorld(t, 4, `stages: [{name: canary, limit: 1}, {name: rest}]`)
	w.fleet[2].Problem, w.fleet[3].Problem = "the version has expired", "the version has expired"
	w.expect("Halted CheckFailed: For 2, such as rt00002, the version has expired")
	w.fleet[2].Problem, w.fleet[3].Problem = "", ""
	w.expect("Halted CheckFailed")
	w.edit(resume)
	w.expect("Progressing", 0)

	newWorld(t, 1, `selector: {matchLabels: {a: b}}, stages: [{name: all}]`).expect("Halted CheckFailed: spec.selector matches no Runtime")
	newWorld(t, 1, `stages: [{name: a, selector: {matchExpressions: [{key: a, operator: in}]}}]`).expect(`Halted CheckFailed: spec.stages\[0].selector: "in" is not`)
}

func TestOnlyTheDifferencesOfTheBeginningAreApplied(t *testing.T) {
	w := newWorld(t, 3, `change: {pendingDifferences: true}, stages: [{name: all, maxConcurrent: 1}]`)
	w.expect("Progressing", 0)
	w.succeed(0)
	w.fleet[1].Effect.Fields, w.configuration = []string{"spec.purpose"}, "other"
	w.expect("Halted ConfigurationChanged")
	w.edit(resume)
	w.expect("Halted ConfigurationChanged")
	w.configuration = ""
	w.edit(resume)
	w.expect("Progressing", 2)
	w.Expect(w.leftOut()).To(ConsistOf(HavePrefix("1 differs in fields")))
}

func TestAnUpdateWaitsForItsWindowAndForOthers(t *testing.T) {
	w := newWorld(t, 3, `stages: [{name: all}]`)
	w.fleet[0].Window = rollout.Window{Begin: 23 * time.Hour, Length: 70 * time.Minute}
	w.fleet[1].Held, w.fleet[2].Ready = true, false
	w.expect("Waiting MaintenanceWindow: .* opens at 2030-01-07T23:00:00Z")
	w.Expect(w.rollout.Status.WaitingUntil.Time).To(Equal(midnight.Add(23 * time.Hour)))
	w.wait(23*time.Hour + 54*time.Minute)
	w.expect("Progressing", 0)
	w.succeed(0)
	w.expect("Waiting RuntimesBusy")
	w.fleet[1].Held, w.fleet[2].Ready = false, true
	w.expect("Progressing", 1, 2)
}

func TestTheForecastFollowsWindowsAndSoaks(t *testing.T) {
	w := newWorld(t, 8, `stages: [{name: a, limit: 1, soak: 1h}, {name: b, maxConcurrent: 2}]`)
	for i := 1; i < 8; i++ {
		w.fleet[i].Window = rollout.Window{Begin: 3 * time.Hour, Length: time.Hour}
	}
	// Updates start at 3:00, 3:20 and 3:40, so the seventh waits for the next day.
	w.Expect(rollout.Forecast(w.rollout, w.fleet, midnight, 20*time.Minute)).To(HaveExactElements(
		HaveField("End", midnight.Add(80*time.Minute)), And(HaveField("Runtimes", HaveLen(7)), HaveField("End", midnight.Add(27*time.Hour+20*time.Minute)))))
}
