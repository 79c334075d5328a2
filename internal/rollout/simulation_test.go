package rollout_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
)

// A simulation plays Gardener, the customers, an SRE and a controller that crashes.
type simulation struct {
	*world
	random *rand.Rand
	// ends is when each Runtime's present update is over, and resumes when its suspension is.
	ends, resumes map[string]time.Time
	starts        map[string]int

	crashes, halts, edits int
}

func TestAFleetIsUpgradedWithinTheRules(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &simulation{random: rand.New(rand.NewPCG(seed, 0)), ends: map[string]time.Time{}, resumes: map[string]time.Time{}, starts: map[string]int{}}
			s.world = newWorld(t, 10_000, `maxFailures: 5, stages: [
				{name: canary, selector: {matchLabels: {ring: canary}}, soak: 1h},
				{name: early, limit: 5%, maxConcurrent: 20, soak: 24h},
				{name: rest, maxConcurrent: 100, approval: true}]`)
			for i := range s.fleet {
				s.fleet[i].Window = rollout.Window{Begin: time.Duration(s.random.IntN(24)) * time.Hour, Length: time.Duration(1+s.random.IntN(4)) * time.Hour}
				if s.random.IntN(500) == 0 {
					s.fleet[i].Labels["ring"] = "canary"
				}
			}
			for s.rollout.Status.Phase != kimv1.PhaseCompleted {
				s.Expect(s.now).To(BeTemporally("<", midnight.AddDate(0, 0, 30)), "it has to end: %s", s.rollout.Verdict().Message)
				s.reconcile()
				s.operate()
				s.wait(10 * time.Minute)
				s.live()
			}
			total := rollout.Total(s.rollout.Status.Stages)
			s.Expect(total).To(And(HaveField("Waiting", 0), HaveField("Updating", 0), HaveField("Done", BeNumerically(">", 9_500))))
			s.Expect([]int{s.crashes, s.halts, s.edits}).To(HaveEach(BeNumerically(">", 0)))
			s.Expect(json.Marshal(s.rollout.Status)).To(WithTransform(func(text []byte) int { return len(text) }, BeNumerically("<", 8<<10)))
			t.Logf("%s, %s; %d crashes, %d halts, %d edits", s.now.Sub(midnight), s.rollout.Verdict().Message, s.crashes, s.halts, s.edits)
		})
	}
}

// reconcile holds each start against the rules, as the stored objects show them.
func (s *simulation) reconcile() {
	d, stored := s.decide(), s.rollout.Status
	writes := len(d.Results) + 1 + len(d.Starts)
	if s.random.IntN(10) == 0 {
		writes = s.random.IntN(writes)
		s.crashes++
	}
	started := s.carryOut(d, writes)
	if len(started) == 0 {
		return
	}
	updating, failed := map[string]int{}, 0
	for i := range s.fleet {
		if record := s.fleet[i].Record; record != nil && record.State == kimv1.RolloutUpdating {
			updating[record.Stage]++
		} else if record != nil && record.State == kimv1.RolloutFailed && !s.fleet[i].SkipRequested {
			failed++
		}
	}
	s.Expect(failed).To(BeNumerically("<=", s.rollout.Spec.MaxFailures))
	s.Expect(s.rollout.Spec.Paused).To(BeFalse())
	if stored.Phase == kimv1.PhaseHalted {
		s.Expect(stored.ObservedGeneration != s.rollout.Generation || stored.SkippedOnRequest < s.rollout.Status.SkippedOnRequest).To(BeTrue(), "a start after a halt")
	}
	s.Expect(updating).To(HaveLen(1), "one stage at a time")
	for i, stage := range s.rollout.Spec.Stages {
		s.Expect(updating[stage.Name]).To(BeNumerically("<=", stage.Concurrency()))
		if updating[stage.Name] > 0 && i > 0 {
			s.Expect(s.now).To(BeTemporally(">=", s.rollout.Status.Stages[i-1].SoakEndTime.Time))
			s.Expect(!stage.Approval || slices.Contains(s.rollout.Spec.Approvals, stage.Name)).To(BeTrue())
		}
	}
	for _, name := range started {
		m := s.member(name)
		intoWindow := (s.now.Sub(midnight) + 24*time.Hour - m.Window.Begin) % (24 * time.Hour)
		if s.starts[name]++; intoWindow > m.Window.Length-15*time.Minute || m.Obstacle != "" || s.starts[name] > 1 {
			s.Expect(m).To(BeNil(), "start %d, %s into its window", s.starts[name], intoWindow)
		}
		s.ends[name] = s.now.Add(time.Duration(10+s.random.IntN(40)) * time.Minute)
		if s.random.IntN(3000) == 0 {
			s.ends[name] = s.now.Add(5 * time.Hour)
		}
	}
}

// operate is the SRE, who takes a while.
func (s *simulation) operate() {
	switch status := s.rollout.Status; {
	case s.random.IntN(6) > 0:
	case status.Phase == kimv1.PhaseHalted:
		s.halts++
		for _, failure := range status.Failures {
			if m := s.member(failure.Runtime); m != nil {
				m.SkipRequested = true
			} else {
				s.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.MaxFailures++ })
			}
		}
	case s.rollout.Verdict().Reason == kimv1.ReasonApproval:
		s.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Approvals = append(spec.Approvals, status.Stage) })
	case s.rollout.Spec.Paused || s.random.IntN(30) == 0:
		s.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Paused = !spec.Paused })
	}
}

// live ends the updates that are due, and lets a customer do something.
func (s *simulation) live() {
	for i := range s.fleet {
		m := &s.fleet[i]
		if m.Obstacle == "suspended" && !s.now.Before(s.resumes[m.Name]) {
			m.Obstacle = ""
		}
		if m.Ready || m.Failed || s.now.Before(s.ends[m.Name]) {
			continue
		}
		if m.Failed = m.Record != nil && s.random.IntN(1000) == 0; m.Failed {
			m.Obstacle = "Failed"
		} else if m.Ready = true; m.Record != nil {
			m.Effect = rollout.Effect{}
		}
	}
	s.edits++
	i := s.random.IntN(len(s.fleet))
	switch m := &s.fleet[i]; s.random.IntN(12) {
	case 0:
		s.fleet = slices.Delete(s.fleet, i, i+1)
	case 1:
		s.fleet = append(s.fleet, rollout.Member{Name: nameOf(10_000 + s.edits), Created: s.now, Obstacle: "must never start", Ready: true, Effect: behind})
	case 2:
		m.Obstacle, s.resumes[m.Name] = "suspended", s.now.Add(12*time.Hour)
	case 3:
		m.Labels = map[string]string{"ring": "canary"}
	case 4:
		m.Unhealthy, m.Broken = nodesDown, nodesDown
	default:
		m.Generation, m.Ready, s.ends[m.Name] = m.Generation+1, false, s.now.Add(30*time.Minute)
	}
}
