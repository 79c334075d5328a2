package rollout_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

var seeds = flag.Uint64("seeds", 15, "how many worlds each simulation runs in")

const (
	tick           = 5 * time.Minute
	fleetSize      = 20
	disturbedHours = 12
)

// workingHours are from 02:00 to 20:00 UTC in January, without the noon of the first day.
const workingHours = `{timeZone: Europe/Berlin, hours: [{days: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday], start: "03:00", end: "21:00"}],
  freezes: [{start: "2030-01-07T12:00", end: "2030-01-07T14:00"}]}`

// A simulation disturbs a world at random. Its oracle is the garden, and what it knows the change to do: it reads no record of the rollout's.
type simulation struct {
	*world
	random *rand.Rand
	// undo holds the ends of the disturbances that last.
	undo []timer
	// backups are snapshots of KCP.
	backups []backup
	// approves says whether the SRE gives approvals.
	approves bool
}

type timer struct {
	at time.Time
	do func()
}

type backup struct {
	rollout  *kimv1.RuntimeRollout
	runtimes []*kimv1.Runtime
}

// simulate runs a test in a world of its own for each seed. The stages are a format for maxConcurrent.
func simulate(t *testing.T, stages string, test func(s *simulation, maxFailures, maxConcurrent int)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			maxFailures, maxConcurrent := random.IntN(3), 1+random.IntN(3)
			s := &simulation{world: newWorld(t, fleetSize, fmt.Sprintf("maxFailures: %d, stages: "+stages, maxFailures, maxConcurrent)), random: random}
			if seed%3 == 1 {
				s.rollout.Spec.Change = kimv1.RolloutChange{MachineTypes: map[string]string{"m6.*": "m7.*"}}
			}
			if seed%4 == 2 {
				s.calendars = make([]kimv1.RolloutCalendar, 1)
				s.Expect(yaml.UnmarshalStrict([]byte(workingHours), &s.calendars[0].Spec)).To(Succeed())
			}
			for i, site := range s.sites {
				switch random.IntN(7) {
				case 6:
					site.runtime.Annotations[kimv1.AnnotationKeep] = "image, machineType"
				case 0:
					site.addPoolByHand("by-hand")
				case 1:
					site.sickWith = observability
				case 2:
					site.setWindow(time.Duration(random.IntN(24))*time.Hour, 2*time.Hour)
				}
				s.settle(i)
				site.takes, site.every = s.some(0, 4), s.some(8, 16)
			}
			test(s, maxFailures, maxConcurrent)
		})
	}
}

func TestAChangeThatBreaksEveryClusterReachesFew(t *testing.T) {
	simulate(t, "[{name: first, limit: 6, maxConcurrent: %[2]d}, {name: rest, maxConcurrent: %[2]d}]", func(s *simulation, maxFailures, maxConcurrent int) {
		harm := pick(s, []harm{failsOperation, keepsErring, breaksNodes})
		for _, site := range s.sites {
			site.harm = harm
		}
		for s.approves = true; s.now.Before(midnight.Add(2 * disturbedHours * time.Hour)); s.step() {
			s.Expect(len(s.reachedSites())).To(BeNumerically("<=", maxFailures+maxConcurrent), "the change %s; %s", harm, s.standing())
			s.Expect(s.standing()).NotTo(HavePrefix("Completed"))
		}
	})
}

func TestAChangeThatBreaksClustersInTheSoakStaysInItsStage(t *testing.T) {
	simulate(t, "[{name: canary, selector: {matchLabels: {ring: canary}}, maxConcurrent: %[2]d, soak: 1h}, {name: rest}]", func(s *simulation, _, _ int) {
		canaries := s.sites[:1+s.random.IntN(3)]
		for _, site := range s.sites {
			site.harm, site.harmAfter = breaksNodes, 55*time.Minute
		}
		for _, site := range canaries {
			site.runtime.Labels["ring"] = "canary"
		}
		for ; s.now.Before(midnight.Add(2 * disturbedHours * time.Hour)); s.step() {
			for _, site := range s.reachedSites() {
				s.Expect(slices.Contains(canaries, site)).To(BeTrue(), "the change has reached %s; %s", site.name, s.standing())
			}
		}
	})
}

func TestAHarmlessChangeIsCompleted(t *testing.T) {
	simulate(t, "[{name: first, limit: 3, maxConcurrent: %[2]d, soak: 1h}, {name: rest, maxConcurrent: %[2]d, soak: 30m}]", func(s *simulation, _, _ int) {
		for s.approves = true; s.rollout.Status.Phase != kimv1.PhaseCompleted; s.step() {
			s.Expect(s.now).To(BeTemporally("<", midnight.AddDate(0, 0, 6)), "it has to end: %s", s.standing())
		}
		s.Expect(s.reachedSites()).NotTo(BeEmpty())
	})
}

func TestAnUndoPutsBackWhatItsRolloutChangedAndNothingElse(t *testing.T) {
	const laterImage = "3.0.0"
	simulate(t, "[{name: all, maxConcurrent: %[2]d}]", func(s *simulation, _, _ int) {
		s.rollout.Spec.MaxFailures = fleetSize
		for _, site := range s.sites {
			site.harm = pick(s, []harm{harmless, failsOperation, keepsErring, breaksNodes})
		}
		for ; s.now.Before(midnight.Add(8 * time.Hour)); s.step() {
			s.backups = nil // A restored Runtime asks for the change again, which is no rollout's doing.
		}
		s.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Aborted = true })
		s.reconcileRollout(math.MaxInt)
		s.Expect(s.standing()).To(HavePrefix("Aborted"))
		s.earlier = []kimv1.RuntimeRollout{*s.rollout}
		reached := s.reachedSites()
		s.Expect(reached).NotTo(BeEmpty())
		moved := reached[0]
		moved.shoot.Spec.Provider.Workers[0].Machine.Image.Version = new(laterImage)
		moved.shoot.Generation++

		// A cluster that is suspended or asleep is left out, so the SRE runs the undo again once all is calm.
		for run := 0; run < 2 || !s.calm() || len(s.undo) > 0; run++ {
			s.rollout = &kimv1.RuntimeRollout{ObjectMeta: s.newMeta(fmt.Sprint("undo-", run)), Spec: kimv1.RuntimeRolloutSpec{
				Change: kimv1.RolloutChange{Undo: "test"}, MaintenanceWindows: kimv1.WindowsIgnore, MaxFailures: fleetSize, Stages: []kimv1.RolloutStage{{Name: "all", MaxConcurrent: 3}},
			}}
			s.backups = nil
			for end := s.now.Add(8 * time.Hour); s.now.Before(end); s.step() {
				s.backups = nil
			}
		}
		for end := s.now.Add(20 * time.Hour); s.now.Before(end) && len(s.reachedSites()) > 0; s.step() {
			if s.rollout.Finished() {
				s.rollout = &kimv1.RuntimeRollout{ObjectMeta: s.newMeta(fmt.Sprint("undo-", s.now.Unix())), Spec: s.rollout.Spec}
			}
		}
		for _, site := range s.reachedSites() {
			s.Expect(site.reached()).To(BeFalse(), "%s keeps the change; %s; %v", site.name, s.standing(), s.rollout.Status.LeftOut)
		}
		if moved.shoot != nil {
			s.Expect(moved.shoot.Spec.Provider.Workers[0].Machine.Image.Version).To(HaveValue(Equal(laterImage)))
		}
	})
}

// reachedSites leaves out the clusters that their customers have deleted.
func (s *simulation) reachedSites() []*site {
	return slices.DeleteFunc(slices.Clone(s.sites), func(site *site) bool { return !site.reached() || site.shoot.DeletionTimestamp != nil })
}

func pick[T any](s *simulation, items []T) T {
	return items[s.random.IntN(len(items))]
}

// some is between so many ticks.
func (s *simulation) some(least, most int) time.Duration {
	return time.Duration(least+s.random.IntN(most-least+1)) * tick
}

// step lets each party act once, in any order, so that a disturbance can come between any two.
func (s *simulation) step() {
	parties := []func(){s.runRollout, s.operate, s.disturb, s.disturb, func() {
		for _, site := range s.sites {
			s.reconcileRuntime(site)
		}
	}, func() {
		for _, site := range s.sites {
			s.runGardenlet(site)
		}
	}}
	s.random.Shuffle(len(parties), func(i, j int) { parties[i], parties[j] = parties[j], parties[i] })
	for _, act := range parties {
		act()
	}
	s.wait(tick)
	s.undo = slices.DeleteFunc(s.undo, func(t timer) bool {
		due := !s.now.Before(t.at)
		if due {
			t.do()
		}
		return due
	})
}

func (s *simulation) calm() bool {
	return s.now.Sub(midnight) > disturbedHours*time.Hour
}

func (s *simulation) runRollout() {
	writes := math.MaxInt
	if !s.calm() && s.random.IntN(8) == 0 {
		writes = s.random.IntN(4)
	}
	for _, site := range s.sites {
		s.watch(site)
	}
	for _, site := range s.reconcileRollout(writes) {
		s.Expect(site.runtime.Annotations).NotTo(HaveKey(kimv1.AnnotationKeep), "a start on a cluster that keeps the fields")
		if s.calendars != nil && s.rollout.Spec.Emergency == "" {
			frozen := s.now.Day() == midnight.Day() && (s.now.Hour() == 11 || s.now.Hour() == 12)
			s.Expect(s.now.Hour() >= 2 && s.now.Hour() < 20 && !frozen).To(BeTrue(), "a start at %s", s.now)
		}
		if maintenance := site.cached.Spec.Maintenance; maintenance != nil && s.rollout.Spec.MaintenanceWindows != kimv1.WindowsIgnore {
			opens, err := time.Parse("150405-0700", maintenance.TimeWindow.Begin)
			s.Expect(err).NotTo(HaveOccurred())
			s.Expect((s.now.Hour()-opens.Hour()+24)%24).To(BeNumerically("<", 2), "a start outside the window")
		}
	}
}

// operate is an SRE in a hurry, who recovers restored Runtimes, and resumes and rechecks a rollout without a look at its clusters.
func (s *simulation) operate() {
	if s.random.IntN(6) > 0 {
		return
	}
	for _, site := range s.sites {
		if site.outdated && site.runtime != nil {
			site.runtime.Spec, site.runtime.Annotations, site.outdated = *site.applied.DeepCopy(), map[string]string{}, false
			site.runtime.Generation++
		}
	}
	switch status := s.rollout.Status; {
	case status.Phase == kimv1.PhaseHalted:
		s.recheck()
	case s.rollout.Summary().Reason == kimv1.ReasonApproval && s.approves:
		s.edit(func(spec *kimv1.RuntimeRolloutSpec) {
			spec.Approvals = append(slices.Clone(spec.Approvals), status.Stage)
		})
	case s.rollout.Spec.Paused:
		s.resume()
	}
}

func (s *simulation) during(length time.Duration, set func(on bool)) {
	set(true)
	s.undo = append(s.undo, timer{s.now.Add(length), func() { set(false) }})
}

// disturb prefers a Runtime with an update under way.
func (s *simulation) disturb() {
	if s.calm() {
		return
	}
	living := slices.DeleteFunc(slices.Clone(s.sites), func(site *site) bool { return site.runtime == nil || site.runtime.DeletionTimestamp != nil })
	busy := slices.DeleteFunc(slices.Clone(living), func(site *site) bool {
		return site.runtime.Settled() && site.shoot.Status.Conditions[0].Status == gardener.ConditionTrue
	})
	target := pick(s, living)
	if len(busy) > 0 && s.random.IntN(2) == 0 {
		target = pick(s, busy)
	}
	if s.random.IntN(5) == 0 {
		s.disturbSite(target)
	} else if s.random.IntN(12) == 0 {
		s.disturbAll()
	}
}

func (s *simulation) disturbSite(site *site) {
	length := s.some(1, 36)
	switch s.random.IntN(10) {
	case 0:
		site.addPool(fmt.Sprint("pool-", s.random.Uint32()))
	case 1:
		site.addPoolByHand(fmt.Sprint("by-hand-", s.random.Uint32()))
	case 2, 3:
		site.replace(s.random.IntN(2) == 0)
	case 4:
		s.during(length, func(on bool) {
			if site.shoot != nil {
				site.hibernate(on)
			}
		})
	case 5:
		s.during(length, func(on bool) {
			if site.runtime != nil {
				site.runtime.Annotations[kimv1.AnnotationSuspend] = fmt.Sprint(on)
			}
		})
	case 6:
		s.during(length, func(on bool) { site.down = on })
	case 7:
		s.during(length, func(on bool) { site.sickWith = map[bool]gardener.ConditionType{true: observability}[on] })
	case 8:
		if len(s.backups) > 0 {
			s.restoreRuntime(site, pick(s, s.backups), true)
		}
	case 9:
		s.delete(site)
	}
}

func (s *simulation) disturbAll() {
	switch s.random.IntN(7) {
	case 0:
		s.during(s.some(1, 36), func(on bool) { s.gardenDown = on })
	case 1:
		s.during(s.some(1, 18), func(on bool) { s.watchLost = on })
	case 2:
		s.restoreRollout(s.random.IntN(2) == 0)
	case 3:
		s.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Paused = true })
	case 4, 5:
		snapshot := backup{rollout: s.rollout.DeepCopy()}
		for _, site := range s.sites {
			snapshot.runtimes = append(snapshot.runtimes, site.runtime.DeepCopy())
		}
		s.backups = append(s.backups, snapshot)
	case 6:
		if len(s.backups) > 0 {
			s.restoreEtcd(pick(s, s.backups))
		}
	}
}

// restoreEtcd also restarts the operator, whose cache is then filled anew.
func (s *simulation) restoreEtcd(from backup) {
	s.rollout, s.watchLost = from.rollout.DeepCopy(), false
	for _, site := range s.sites {
		s.restoreRuntime(site, from, false)
	}
}

// restoreRuntime leaves a Runtime that has been deleted since, and a suspension, as a person would set them again.
func (s *simulation) restoreRuntime(site *site, from backup, asNewObject bool) {
	restored := from.runtimes[slices.Index(s.sites, site)].DeepCopy()
	if site.runtime == nil || site.runtime.DeletionTimestamp != nil {
		return
	}
	if asNewObject {
		meta := s.newMeta(site.name)
		meta.Labels, meta.Annotations = restored.Labels, restored.Annotations
		restored = &kimv1.Runtime{ObjectMeta: meta, Spec: restored.Spec}
	}
	restored.Annotations[kimv1.AnnotationSuspend] = site.runtime.Annotations[kimv1.AnnotationSuspend]
	site.runtime, site.outdated = restored, !slices.Equal(imagesOf(restored.Spec), imagesOf(*site.applied))
}
