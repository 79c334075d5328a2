package rollout_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
)

const (
	oneByOne = `stages: [{name: all, maxConcurrent: 1}]`
	canary   = `stages: [{name: canary, limit: 1, soak: 1h}, {name: rest}]`
)

// expect reconciles the rollout, which must start these Runtimes. "Phase Reason: message" must then match a pattern.
func (w *world) expect(standing string, started ...int) {
	var numbers []int
	for _, s := range w.reconcileRollout(math.MaxInt) {
		numbers = append(numbers, slices.Index(w.sites, s))
	}
	w.ExpectWithOffset(1, w.standing()).To(MatchRegexp(standing))
	w.ExpectWithOffset(1, numbers).To(Equal(started), w.standing())
}

// soakOut waits for a soak of an hour, and for the health check after it.
func (w *world) soakOut() {
	w.wait(time.Hour)
	w.reconcileRollout(math.MaxInt)
	w.wait(2 * time.Minute)
}

// leftOut lists the causes with their counts.
func (w *world) leftOut() (causes []string) {
	for _, group := range w.rollout.Status.LeftOut {
		causes = append(causes, fmt.Sprint(group.Count, " ", group.Cause))
	}
	return causes
}

func (s *site) skip() {
	s.runtime.Annotations[kimv1.AnnotationSkipRolloutPrefix+"test"] = "true"
}

func (s *site) suspend() {
	s.runtime.Annotations[kimv1.AnnotationSuspend] = "true"
}

func TestStagesRunInTurn(t *testing.T) {
	w := newWorld(t, 10, `stages: [{name: canary, selector: {matchLabels: {ring: canary}}, soak: 1h}, {name: early, limit: 25%, maxConcurrent: 2}, {name: rest, limit: 4, approval: true}]`)
	w.sites[7].runtime.Labels["ring"] = "canary"
	w.sites[9].runtime.CreationTimestamp.Time, w.sites[9].shoot.CreationTimestamp.Time = midnight.Add(time.Second), midnight.Add(time.Second)
	w.sites[1].runtime.CreationTimestamp.Time = midnight.Add(time.Second) // It was restored, and its cluster is older.
	w.settle(9)
	w.expect("Progressing", 7)
	w.settle(7)
	w.expect("Waiting Soak: .* until 2030-01-07T01:00:00Z")
	w.Expect(w.decide(nil).Wake).To(Equal(midnight.Add(time.Hour)))
	w.soakOut()
	w.expect("Progressing", 0, 1)
	w.settle(1)
	w.expect("early has 2 updating and 0 waiting", 2)

	// A place that a deletion frees must not draw a Runtime into a stage that is over.
	w.settle(0, 2)
	w.expect("Waiting Approval: The stage rest needs")
	w.sites = w.sites[1:]
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Approvals, spec.Paused = []string{"rest"}, true })
	w.expect("Paused")
	w.resume()
	w.expect("Progressing", 2, 3, 4, 5)
	w.settle(2, 3, 4, 5)
	w.expect("Completed: 7 updated, 0 failed, 0 skipped, 1 in no stage; 2 still lack the change")
	w.Expect(w.leftOut()).To(ConsistOf("1 no stage takes it", "1 created after the rollout"))
}

func TestAStageThatUpdatedNothingOpensNoOther(t *testing.T) {
	for name, spoil := range map[string]func(*world){
		"up to date": func(w *world) { w.sites[0].shoot.Spec.Provider.Workers[0] = poolWith("main", newImage) },
		"suspended":  func(w *world) { w.sites[0].suspend() },
		"unhealthy throughout": func(w *world) {
			w.sites[0].sickWith = observability
			w.settle(0)
			w.expect("Progressing", 0)
		},
		"without the updated pool": func(w *world) {
			w.expect("Progressing", 0)
			w.settle(0)
			w.expect("Soak")
			w.replacePool(w.sites[0])
		},
		"deleted in the soak": func(w *world) {
			w.expect("Progressing", 0)
			w.settle(0)
			w.expect("Soak")
			w.delete(w.sites[0])
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 2, canary)
			spoil(w)
			w.settle(0)
			w.expect("Waiting")
			w.soakOut()
			w.expect("Waiting Approval: The stage canary .* proves nothing")
			w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Approvals = []string{"rest"} })
			w.expect("Progressing", 1)
		})
	}
}

func TestHowAnUpdateEnds(t *testing.T) {
	type event = func(*world, *site)
	harms := func(h harm) event { return func(_ *world, s *site) { s.harm = h } }
	var (
		sick       = func(_ *world, s *site) { s.sickWith = observability }
		poolByHand = func(_ *world, s *site) { s.addPoolByHand("by-hand") }
		poolOfKEB  = func(_ *world, s *site) { s.addPool("later") }
		written    = func(w *world, s *site) { w.reconcileRuntime(s) }
		replaced   = func(_ *world, s *site) { s.replace(true) }
	)
	const next, unhealthy = "next", `Unhealthy after 2h0m0s, .*\[EveryNodeReady] is not true`
	for name, c := range map[string]struct {
		before, during []event
		atOnce         bool
		// want is the failure, or that the next Runtime starts.
		want string
	}{
		"Ready and healthy":            {atOnce: true, want: next},
		"as unhealthy as before":       {before: []event{sick}, atOnce: true, want: next},
		"healthy, with a pool by hand": {before: []event{poolByHand}, atOnce: true, want: next},
		"healthy, with a new pool":     {during: []event{poolOfKEB}, atOnce: true, want: next},
		"healthy, and replaced":        {during: []event{written, replaced}, atOnce: true, want: next},
		"skipped":                      {before: []event{harms(keepsErring)}, during: []event{func(_ *world, s *site) { s.skip() }}, atOnce: true, want: next},
		"deleted":                      {before: []event{harms(keepsErring)}, during: []event{(*world).delete}, atOnce: true, want: next},

		"Failed":                      {before: []event{harms(failsOperation)}, atOnce: true, want: "UpdateFailed GardenerErr"},
		"Failed after an edit":        {before: []event{harms(failsOperation)}, during: []event{poolOfKEB}, atOnce: true, want: "UpdateFailed it was also edited"},
		"Failed and unhealthy before": {before: []event{sick, harms(failsOperation)}, atOnce: true, want: "UpdateFailed GardenerErr"},
		"in Error, unhealthy before":  {before: []event{sick, harms(keepsErring)}, want: "Timeout after 2h0m0s, it is not Ready"},
		"broken":                      {before: []event{harms(breaksNodes)}, want: unhealthy},
		"worse than before":           {before: []event{sick, harms(breaksNodes)}, want: unhealthy},
		"broken, with a pool by hand": {before: []event{poolByHand, harms(breaksNodes)}, want: unhealthy},
		"broken, with a new pool":     {before: []event{harms(breaksNodes)}, during: []event{poolOfKEB}, want: "Unhealthy it was also edited"},
		"broken, and replaced":        {before: []event{harms(breaksNodes)}, during: []event{written, replaced}, want: "Unhealthy it was also edited"},
		"never checked":               {during: []event{func(_ *world, s *site) { s.checksLate = true }}, want: "Unhealthy .*APIServerAvailable"},
		"hibernated":                  {during: []event{func(_ *world, s *site) { s.hibernate(true) }}, want: "Timeout .* hibernated"},
		"suspended":                   {during: []event{func(_ *world, s *site) { s.suspend() }}, want: "Timeout .* Suspended"},
		"lost by KCP":                 {during: []event{written, func(_ *world, s *site) { s.runtime = nil }}, want: "Timeout .* missing from KCP"},
		"in a pool that is replaced":  {during: []event{written, (*world).replacePool}, want: "Timeout .* does not have the change"},
		"taken back": {
			during: []event{func(_ *world, s *site) { s.runtime.Spec = *s.applied.DeepCopy() }}, want: "Timeout .* does not have the change",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 2, oneByOne)
			happen := func(events []event) {
				for _, event := range events {
					event(w, w.sites[0])
				}
				w.settle(0)
			}
			happen(c.before)
			w.expect("Progressing", 0)
			happen(c.during)
			if !c.atOnce {
				w.wait(119 * time.Minute)
				w.expect("1 updating and 1 waiting")
				w.Expect(w.decide(nil).Wake).To(BeTemporally("==", midnight.Add(2*time.Hour)))
				w.wait(time.Minute)
			}
			if c.want == next {
				w.expect("Progressing", 1)
				return
			}
			w.expect("Halted TooManyFailures")
			failure := w.rollout.Status.Failures[0]
			w.Expect(failure.Reason + " " + failure.Message).To(MatchRegexp("^" + c.want))
		})
	}
}

func TestAnUpdateStartsOnlyWhereItCanBeJudged(t *testing.T) {
	w := newWorld(t, 4, `stages: [{name: all}]`)
	w.sites[0].down, w.sites[1].down = true, true
	w.settle(0, 1)
	w.sites[2].cached.Status.LastOperation.State = "Error"
	w.expect("Progressing", 3)
	w.settle(3)
	w.expect("Waiting RuntimesBusy: .* waits for 2, such as rt00000: APIServerAvailable is Progressing or Unknown")
	w.wait(119 * time.Minute)
	w.sites[0].down = false
	w.settle(0)
	w.expect("Progressing", 0)
	w.settle(0)
	w.expect("Waiting RuntimesBusy")
	w.wait(2 * time.Hour)
	w.expect("Completed: 2 updated, 0 failed, 2 skipped; 2 still lack the change")
	w.Expect(w.leftOut()).To(ConsistOf("1 Gardener's last operation is in Error", HavePrefix("1 no update could start within 2h")))
}

func TestARolloutThatHasUpdatedNothingIsNotCompleted(t *testing.T) {
	w := newWorld(t, 1, oneByOne)
	w.sites[0].suspend()
	w.expect("Halted NothingUpdated")
	w.sites[0].replace(false)
	w.expect("Halted NothingUpdated")
	w.resume()
	w.expect("Progressing", 0)
}

func TestASoakEndsOnlyInHealth(t *testing.T) {
	soaking := func() (*world, *site) {
		w := newWorld(t, 2, canary)
		w.expect("Progressing", 0)
		w.settle(0)
		w.expect("Soak")
		w.soakOut()
		return w, w.sites[0]
	}
	w, s := soaking()
	s.harm, w.watchLost = breaksNodes, true
	w.settle(0)
	w.expect(`Halted TooManyFailures: .*rt00000: \[EveryNodeReady] turned false`)

	w, _ = soaking()
	w.gardenDown = true
	w.expect("Waiting GardenUnavailable: The soak")
	w.gardenDown = false
	w.expect("Waiting Soak: .* after Gardener's next health check")
	w.wait(2 * time.Minute)
	w.expect("Progressing", 1)

	for _, recovers := range []bool{true, false} {
		w, s = soaking()
		s.down = true
		w.settle(0)
		w.expect(`Waiting Soak: .*ends when rt00000 is healthy`)
		w.wait(2 * time.Hour)
		s.down = !recovers
		w.settle(0)
		if recovers {
			w.expect("Progressing", 1)
		} else {
			w.expect("Halted TooManyFailures")
		}
	}
}

func TestASoakWatchesARuntimeThatHasLostItsRecordAndItsLabels(t *testing.T) {
	w := newWorld(t, 1, `selector: {matchLabels: {wave: one}}, stages: [{name: all, soak: 1h}]`)
	s := w.sites[0]
	s.runtime.Labels["wave"] = "one"
	w.expect("Progressing", 0)
	w.settle(0)
	w.expect("Soak")
	s.replace(false)
	s.runtime.Labels, s.harm = nil, breaksNodes
	w.settle(0)
	w.expect("1 updating")
	w.wait(2 * time.Hour)
	w.expect("Halted TooManyFailures")
}

func TestASoakBeginsAgainWithARuntimeThatHasRecovered(t *testing.T) {
	w := newWorld(t, 2, canary)
	w.expect("Progressing", 0)
	w.settle(0)
	w.expect("Soak")
	w.sites[0].harm = breaksNodes
	w.settle(0)
	w.expect("Halted")
	w.wait(3 * time.Hour)
	w.repair(0)
	w.recheck()
	w.expect("Waiting Soak: .* until 2030-01-07T04:00:00Z")
}

func TestASoakEndsAlthoughSomeClusterIsAlwaysBeingChecked(t *testing.T) {
	w := newWorld(t, 2, `stages: [{name: all, soak: 1h}]`)
	w.expect("Progressing", 0, 1)
	w.settle(0, 1)
	w.expect("Soak")
	w.soakOut()
	for checked, standing := range []string{"Waiting Soak", "Completed"} {
		for i, s := range w.sites {
			s.checksLate = i == checked
			s.shoot.Generation++
			w.settle(i)
		}
		w.expect(standing)
	}
}

func haltedWorld(t *testing.T) (*world, *site) {
	w := newWorld(t, 3, oneByOne)
	w.sites[0].harm = failsOperation
	w.expect("Progressing", 0)
	w.settle(0)
	w.expect("Halted TooManyFailures")
	return w, w.sites[0]
}

func (w *world) repair(i int) {
	w.sites[i].harm = harmless
	w.sites[i].shoot.Generation++
	w.settle(i)
}

func TestAHaltLastsUntilAPersonActs(t *testing.T) {
	w, s := haltedWorld(t)
	s.skip()
	w.expect("Progressing", 1)

	w, s = haltedWorld(t)
	w.recheck()
	w.expect("Halted TooManyFailures")
	w.repair(0)
	s.replace(true)
	w.settle(0)
	w.resume()
	w.expect("Halted TooManyFailures")
	w.recheck()
	w.expect("Progressing", 1)
	w.Expect(w.rollout.Status.Progress).To(Equal("1/3"))

	w, s = haltedWorld(t)
	w.delete(s)
	w.settle(0)
	w.resume()
	w.expect("Halted TooManyFailures")
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.MaxFailures = 1 })
	w.expect("Progressing", 1)
	w.Expect(w.rollout.Status.Stages[0].Failed).To(Equal(1))
}

func TestARestoredRolloutWaitsForAPerson(t *testing.T) {
	for name, restore := range map[string]func(*world, *site){
		"from a backup":           func(w *world, _ *site) { w.restoreRollout(true) },
		"from Git":                func(w *world, _ *site) { w.restoreRollout(false) },
		"with a replaced Runtime": func(w *world, s *site) { w.restoreRollout(false); s.replace(false) },
		"in etcd": func(w *world, s *site) {
			w.rollout.Status = kimv1.RuntimeRolloutStatus{}
			s.replace(true)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, s := haltedWorld(t)
			restore(w, s)
			w.settle(0)
			w.expect("Halted Restored: .* show 1 failed")
			w.sites[2].skip()
			w.expect("Halted Restored")
			w.resume()
			w.expect("Halted TooManyFailures")
			w.repair(0)
			w.recheck()
			w.expect("Progressing", 1)
		})
	}

	w, s := haltedWorld(t)
	w.restoreRollout(false)
	s.runtime = nil // It is restored later.
	w.expect("Halted Restored")

	w = newWorld(t, 1, oneByOne)
	w.sites[0].refusal = "no"
	w.expect("Halted CheckFailed")
	w.sites[0].refusal = ""
	w.restoreRollout(true)
	w.expect("Halted Restored")
}

func TestAWriteThatFailsHoldsUpNoOtherRuntime(t *testing.T) {
	w := newWorld(t, 2, oneByOne)
	w.sites[0].unwritable = "KCP refuses the edit"
	w.expect("Progressing", 1)
	w.settle(1)
	w.expect("Completed: 1 updated, 0 failed, 1 skipped; 1 still lack")
	w.Expect(w.leftOut()).To(ConsistOf("1 KCP refuses the edit"))

	// A crash between the status and the Runtime leaves a place that is given back.
	w = newWorld(t, 2, oneByOne)
	w.Expect(w.reconcileRollout(3)).To(BeEmpty())
	w.sites[0].suspend()
	w.expect("1 updating")
	w.wait(time.Minute)
	w.expect("Progressing", 1)
}

func TestGardenerIsAskedBeforeEachWrite(t *testing.T) {
	w := newWorld(t, 2, oneByOne)
	w.gardenDown = true
	w.expect("Waiting GardenUnavailable")
	w.wait(24 * time.Hour)
	w.expect("Waiting GardenUnavailable")
	w.gardenDown, w.sites[0].refusal = false, "gVisor is not supported"
	w.expect("Halted CheckFailed: For 1, such as rt00000, gVisor is not supported")
	w.sites[0].refusal = ""
	w.expect("Halted CheckFailed")
	w.resume()
	w.expect("Progressing", 0)

	newWorld(t, 1, `selector: {matchLabels: {a: b}}, stages: [{name: all}]`).expect("Halted CheckFailed: spec.selector matches no Runtime")
	newWorld(t, 1, `stages: [{name: a, selector: {matchExpressions: [{key: a, operator: in}]}}]`).expect(`Halted CheckFailed: spec.stages\[0].selector: "in" is not`)
}

func TestOnlyTheDifferencesOfTheBeginningAreApplied(t *testing.T) {
	w := newWorld(t, 3, `change: {pendingDifferences: true}, `+oneByOne)
	for _, s := range w.sites {
		s.fields = []string{"spec.maintenance"}
	}
	w.expect("Progressing", 0)
	w.settle(0)
	w.sites[1].fields, w.configuration = []string{"spec.purpose"}, "other"
	w.expect("Halted ConfigurationChanged")
	w.resume()
	w.expect("Halted ConfigurationChanged")
	w.configuration = ""
	w.resume()
	w.expect("Progressing", 2)
	w.Expect(w.leftOut()).To(ConsistOf(HavePrefix("1 differs in fields")))
}

func TestAnUpdateWaitsForItsWindow(t *testing.T) {
	w := newWorld(t, 1, oneByOne)
	w.sites[0].setWindow(23*time.Hour, 70*time.Minute)
	w.settle(0)
	w.expect("Waiting MaintenanceWindow: .* opens at 2030-01-07T23:00:00Z")
	w.Expect(w.rollout.Status.WaitingUntil.Time).To(Equal(midnight.Add(23 * time.Hour)))
	w.wait(23*time.Hour + 54*time.Minute)
	w.expect("Progressing", 0)
}

func TestTheStatusDoesNotGrowWithTheFleet(t *testing.T) {
	w := newWorld(t, 1200, `maxFailures: 5000, stages: [{name: all, maxConcurrent: 5000}]`)
	w.Expect(w.reconcileRollout(math.MaxInt)).To(HaveLen(1000))
	for i, s := range w.sites {
		s.harm = failsOperation
		w.settle(i)
	}
	w.Expect(w.reconcileRollout(math.MaxInt)).To(HaveLen(200))
	w.wait(2 * time.Hour)
	w.expect("Halted TooManyFailures: 1200 failed")
	text, err := json.Marshal(w.rollout.Status)
	w.Expect(len(text), err).To(BeNumerically("<", 100<<10))
}

func TestTheForecastFollowsWindowsAndSoaks(t *testing.T) {
	w := newWorld(t, 8, `stages: [{name: a, limit: 1, soak: 1h}, {name: b, maxConcurrent: 2}]`)
	for i := 1; i < 8; i++ {
		w.sites[i].setWindow(3*time.Hour, time.Hour)
	}
	// Updates start at 3:00, 3:20 and 3:40, so the seventh waits for the next day.
	w.Expect(rollout.Forecast(w.rollout, w.gather(true, nil).Fleet, midnight, 20*time.Minute)).To(HaveField("Stages", HaveExactElements(
		HaveField("End", midnight.Add(80*time.Minute)), And(HaveField("Runtimes", HaveLen(7)), HaveField("End", midnight.Add(27*time.Hour+20*time.Minute))))))
}
