package rollout_test

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// This file plays the rollout controller. It is the only one through which the simulation meets the package.

func (w *world) copyRecords(s *site) {
	rollout.CopyRecords(s.runtime, []kimv1.RuntimeRollout{*w.rollout}, s.shoot)
}

func (w *world) change() rollout.Change {
	builder := shoot.Builder{Config: &config.Config{}}
	builder.Config.MachineImage.DefaultName = "linux"
	return rollout.ChangeOf(w.rollout, w.earlier, builder)
}

func (w *world) recheck() {
	w.edit(func(spec *kimv1.RuntimeRolloutSpec) { spec.Recheck = fmt.Sprint(w.now, w.rollout.Generation) })
}

func (w *world) gather(fresh bool, attempts map[string]rollout.Attempt) rollout.Facts {
	facts := rollout.Facts{Configuration: w.configuration, FreshShoots: fresh, Now: w.now}
	observer, change := rollout.NewObserver(w.rollout, nil, w.now), w.change()
	facts.Problem = errors.Join(change.Problem(), observer.Respect(w.calendars))
	for _, s := range w.sites {
		live := map[bool]*gardener.Shoot{true: s.shoot, false: s.cached}[fresh]
		if live != nil {
			observer.NoteShoot(live)
		}
		if live != nil && w.rollout.Status.ObservedGeneration == 0 {
			facts.EarlierUIDs = append(facts.EarlierUIDs, observer.EarlierUID(live))
		}
		update := slices.IndexFunc(w.rollout.Status.Updates, func(u kimv1.RolloutUpdate) bool { return u.Runtime == s.name })
		switch {
		case s.runtime == nil && update >= 0:
			facts.Fleet = append(facts.Fleet, observer.ObserveAbsent(w.rollout.Status.Updates[update], live))
		case s.runtime != nil && observer.Concerns(s.runtime):
			effect := rollout.Effect{Behind: true}
			if live != nil {
				effect = change.Compare(s.runtime, live)
				effect.Behind, effect.Fields = effect.Behind || len(s.fields) > 0, s.fields
			}
			m := observer.Observe(s.runtime, live, effect)
			m.Attempt = attempts[s.name]
			facts.Fleet = append(facts.Fleet, m)
		}
	}
	return facts
}

func (w *world) decide(attempts map[string]rollout.Attempt) rollout.Decision {
	facts := w.gather(false, attempts)
	decision := rollout.Decide(w.rollout, facts)
	switch {
	case !decision.NeedsFreshShoots:
		return decision
	case w.gardenDown:
		facts.GardenError = "no answer"
	default:
		facts = w.gather(true, attempts)
	}
	return rollout.Decide(w.rollout, facts)
}

func (w *world) siteNamed(name string) *site {
	i, _ := slices.BinarySearchFunc(w.sites, name, func(s *site, name string) int { return cmp.Compare(s.name, name) })
	return w.sites[i]
}

// reconcileRollout works until nothing is left to ask Gardener, or until it crashes after so many writes. It returns the sites that it has started.
func (w *world) reconcileRollout(writes int) (started []*site) {
	alive := func() bool { writes--; return writes >= 0 }
	if key := kimv1.AnnotationRolloutPrefix + w.rollout.Name; w.rollout.Annotations[key] == "" && alive() {
		w.rollout.Annotations[key] = string(w.rollout.UID)
	}
	attempts := map[string]rollout.Attempt{}
	for again := true; again && writes >= 0; {
		d := w.decide(attempts)
		for _, result := range d.Results {
			if s := w.siteNamed(result.Name); alive() && s.unwritable == "" {
				rollout.SetRecord(&s.runtime.ObjectMeta, w.rollout.Name, result.Record)
			}
		}
		if alive() {
			w.rollout.Status = d.Status
		}
		again = len(d.DryRuns) > 0
		for _, start := range d.Starts {
			if s := w.siteNamed(start.Name); s.unwritable != "" {
				attempts[s.name], again = rollout.Attempt{Unwritable: s.unwritable}, true
			} else if alive() {
				rollout.DropOldRecords(s.runtime, append(slices.Clone(w.earlier), *w.rollout), start.Record)
				w.change().Apply(shoot.Input{Runtime: s.runtime, Live: s.cached})
				rollout.SetRecord(&s.runtime.ObjectMeta, w.rollout.Name, start.Record)
				s.runtime.Generation, started = start.Record.Generation, append(started, s)
			}
		}
		for _, name := range d.DryRuns {
			attempts[name] = w.dryRun(w.siteNamed(name))
		}
	}
	return started
}

func (w *world) dryRun(s *site) rollout.Attempt {
	if w.gardenDown || !reflect.DeepEqual(s.shoot, s.cached) {
		return rollout.Attempt{Unanswered: "no answer, or a conflict", RetryAt: w.now.Add(time.Minute)}
	}
	return rollout.Attempt{Accepted: s.refusal == "", Refusal: s.refusal}
}
