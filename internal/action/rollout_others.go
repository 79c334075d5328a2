package action

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// Each rollout has places and failures of its own. So the checks in this file keep a command that is run again,
// or typed another way, from taking a bad change to more clusters than the first one did.

// predecessor finds the running rollout that an earlier run of the same command has made.
func (r *Rollout) predecessor() (running *kimv1.RuntimeRollout, err error) {
	wanted, same := r.options.Wanted, equality.Semantic.DeepEqual
	for i := range r.all {
		other := &r.all[i]
		again := r.options.TypedSpec == nil && other.Labels[labelCreatedBy] == createdBy && !other.Finished() && (wanted.Name == "" || wanted.Name == other.Name) &&
			selectsAllOf(other.Spec, wanted.Spec) && same(other.Spec.Change, wanted.Spec.Change)
		switch {
		case !again && other.Name == wanted.Name:
			return nil, r.c.refuse("the RuntimeRollout %s exists already; %s follows it", other.Name, view.WatchRollout.On(other.Name))
		case !again:
		case other.Status.Phase == kimv1.PhaseHalted:
			return nil, r.errHalted(other)
		case other.Spec.Paused:
			return nil, r.c.refuse("the RuntimeRollout %s makes the same change, and somebody has paused it; run %s, or abort it", other.Name, view.ResumeRollout.On(other.Name))
		case !same(settingsOf(other), settingsOf(wanted)):
			return nil, r.c.refuse("the RuntimeRollout %s makes the same change with other settings. Follow it with %s, or end it first with %s, which undoes nothing",
				other.Name, view.WatchRollout.On(other.Name), view.AbortRollout.On(other.Name))
		default:
			running = other
		}
	}
	return running, nil
}

// selectsAllOf also takes a list of names that has become shorter. A filter such as --out-of-sync no longer matches those that the first run has updated.
func selectsAllOf(earlier, wanted kimv1.RuntimeRolloutSpec) bool {
	same := equality.Semantic.DeepEqual
	had, has := ptr.Deref(earlier.Include, kimv1.RuntimeSelection{}), ptr.Deref(wanted.Include, kimv1.RuntimeSelection{})
	if len(has.Names) > 0 && sets.New(had.Names...).HasAll(has.Names...) {
		has.Names = had.Names
	}
	return same(earlier.Selector, wanted.Selector) && same(earlier.Exclude, wanted.Exclude) && same(had, has)
}

// settingsOf leaves out the selection, and a request that has been made of a rollout since its creation.
func settingsOf(r *kimv1.RuntimeRollout) kimv1.RuntimeRolloutSpec {
	spec := r.Spec
	spec.Selector, spec.Include, spec.Exclude, spec.Recheck = metav1.LabelSelector{}, nil, nil, ""
	return spec
}

// checkOthers refuses an upgrade whose failures have halted another rollout, and a change that another is about to make
// to the same Runtimes. One Runtime may still be taken ahead of the others.
func (r *Rollout) checkOthers() error {
	for i := range r.all {
		other := &r.all[i]
		theirs := rollout.ChangeOf(other, r.all, r.change.Builder)
		if other.Finished() || !sameTarget(r.change, theirs) || other.Status.Configuration != theirs.Configuration() && theirs.PendingDifferences {
			continue
		}
		observer := rollout.NewObserver(other, nil, time.Now())
		overlaps := !r.options.OneNamed && slices.ContainsFunc(r.starting, func(in shoot.Input) bool {
			effect := theirs.Compare(in.Runtime, in.Live)
			return observer.Concerns(in.Runtime) && (effect.Behind || theirs.PendingDifferences) && !observer.Observe(in.Runtime, in.Live, effect).SkipRequested
		})
		switch halted := other.Status.Phase == kimv1.PhaseHalted; {
		case halted && (overlaps || other.Status.Failed > 0 && !theirs.PendingDifferences):
			return r.errHalted(other)
		case overlaps:
			return r.c.refuse("the RuntimeRollout %s is making the same change to some of these Runtimes; %s follows it", other.Name, view.WatchRollout.On(other.Name))
		}
	}
	return nil
}

func sameTarget(a, b rollout.Change) bool {
	same := func(a, b string) bool { return a != "" && a == b }
	image := func(c rollout.Change) string { return cmp.Or(c.ImageName, c.Builder.Config.MachineImage.DefaultName) }
	fieldsOf := func(c rollout.Change) shoot.Fields {
		fields, _ := shoot.ParseFields(c.Fields...) // Another rollout with an unknown field counts as one of all fields.
		return fields
	}
	sameFields := len(fieldsOf(a)) == 0 || len(fieldsOf(b)) == 0 || fieldsOf(a).Overlap(fieldsOf(b))
	return a.PendingDifferences && b.PendingDifferences && sameFields || a.SharesMachineTypeWith(b) || same(a.Undo, b.Undo) || same(a.KubernetesVersion, b.KubernetesVersion) ||
		same(a.PoolKubernetesVersion, b.PoolKubernetesVersion) || same(a.ImageVersion, b.ImageVersion) && image(a) == image(b)
}

// earlierName is that of a deleted rollout of the same change, which has left a cluster unfinished or unwell, or empty.
// Under that name, the new rollout finds the records, and waits for a person.
func earlierName(change kimv1.RolloutChange, runtimes []kimv1.Runtime, all []kimv1.RuntimeRollout) string {
	digest := shoot.Hash(change)
	for i := range runtimes {
		rt := &runtimes[i]
		records := kimv1.RolloutRecords(rt)
		well := rt.Settled() && rt.Status.Shoot != nil && rt.Status.Shoot.Health == kimv1.HealthHealthy
		for _, name := range slices.Sorted(maps.Keys(records)) {
			deleted := !slices.ContainsFunc(all, func(r kimv1.RuntimeRollout) bool { return r.Name == name })
			if state := records[name].State; deleted && records[name].Change == digest && (state == kimv1.RolloutUpdating || state == kimv1.RolloutFailed && !well) {
				return name
			}
		}
	}
	return ""
}

func (r *Rollout) errHalted(other *kimv1.RuntimeRollout) error {
	return fmt.Errorf("the RuntimeRollout %s makes the same change, and is halted: %s. %s", other.Name, other.Summary().Message, view.WaysOn(other).Spell(r.c.Spell))
}
