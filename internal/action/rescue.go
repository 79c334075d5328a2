package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/view"
)

// RescueOptions say which Runtimes to rescue, and how.
type RescueOptions struct {
	// Names go before Selector and Filters.
	Names    []string
	Selector string
	Filters  view.Query
	// Dir is the folder for the saved Runtimes.
	Dir string
	// WithoutKyma goes on with a Runtime whose Kyma is gone or going.
	WithoutKyma bool
}

// A Rescue replaces deleted Runtimes by living copies. It works on them as they are stored, so that no field is lost.
type Rescue struct {
	c       *Client
	options RescueOptions
	files   rescueFiles
	kymas   kymas

	// Targets are those to rescue. After Apply, they are the new Runtimes of those that were.
	Targets []kimv1.Runtime
	// LeftOut has the objection to each deleted or named Runtime that is no target.
	LeftOut view.Causes
	// Waiting protects those of them that could be rescued later, and whose deletion no guard holds until then.
	Waiting *Protection
	// Going are those whose deletion goes on: KEB deletes them, so a customer has most likely asked for that.
	Going []kimv1.Runtime
	// left counts the deleted Runtimes that are left out, although their clusters still run.
	left int

	mu sync.Mutex
	// CreatedAlready names the targets that an earlier run or somebody else had created again, just as they were.
	CreatedAlready []string
	// lost are those for which the rescue has come too late.
	lost []kimv1.Runtime
}

// PlanRescue finds the Runtimes whose rescue was interrupted, and the deleted ones that may still be saved.
func (c *Client) PlanRescue(ctx context.Context, options RescueOptions) (*Rescue, error) {
	r := &Rescue{c: c, options: options, files: rescueFiles{dir: options.Dir}, Waiting: c.PlanProtection(nil, Why{})}
	chosen, err := r.choose(ctx)
	if facts.IsUnknownName(err) {
		return nil, fmt.Errorf("%w, %s", err, c.say("and the folder %s has no unfinished rescue of it; after an interruption, pass the same --dir. If its Shoot is still there, run %s", options.Dir, view.Recover))
	} else if err != nil {
		return nil, err
	}
	rivals, err := r.look(ctx)
	if err != nil {
		return nil, err
	}
	unfinished := sets.New(view.Names(r.Targets)...)
	for i := range chosen {
		if !unfinished.Has(chosen[i].Name) {
			r.consider(&chosen[i], rivals)
		}
	}
	return r, nil
}

// choose makes the unfinished rescues targets, and returns the chosen Runtimes that are in KCP.
func (r *Rescue) choose(ctx context.Context) ([]kimv1.Runtime, error) {
	names := r.options.Names
	selector, err := facts.ParseSelector(r.options.Selector)
	if err != nil {
		return nil, err
	}
	unfinished, err := r.files.unfinished()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		r.Targets = view.Where(unfinished, func(rt *kimv1.Runtime) bool {
			return selector.Matches(labels.Set(rt.Labels)) && r.options.Filters.Matches(rt)
		})
		selected, err := r.c.Facts.Runtimes(ctx, r.options.Selector)
		return view.Where(selected, r.options.Filters.Matches), err
	}
	r.Targets = view.Where(unfinished, func(rt *kimv1.Runtime) bool {
		return slices.ContainsFunc(names, func(name string) bool { return view.GoesBy(rt, name) })
	})
	rest := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(r.Targets, func(rt kimv1.Runtime) bool { return view.GoesBy(&rt, name) })
	})
	if len(rest) == 0 {
		return nil, nil
	}
	return r.c.Facts.Chosen(ctx, rest, "")
}

// look reads what the objections depend on.
func (r *Rescue) look(ctx context.Context) (claimants, error) {
	fleet, err := r.c.Facts.Runtimes(ctx, "")
	r.kymas = r.c.readKymas(ctx, r.options.WithoutKyma)
	return claimantsOf(fleet), err
}

func (r *Rescue) consider(rt *kimv1.Runtime, rivals claimants) {
	switch objection := r.objection(rt, rivals); {
	case pastSaving(rt):
		r.lost = append(r.lost, *rt)
	case objection == "":
		r.Targets = append(r.Targets, *rt)
	case view.IsDeleted(rt):
		r.leaveOut(rt, objection)
	case len(r.options.Names) > 0:
		r.LeftOut.Add(objection, rt)
	}
}

func (r *Rescue) leaveOut(deleted *kimv1.Runtime, objection string) {
	r.left++
	r.LeftOut.Add(objection, deleted)
	switch {
	case deleted.DeletionHold() != "" || deleted.Protected() || deleted.DeletionConfirmed():
	case r.kymas.objection(deleted) == "":
		r.Waiting.Targets = append(r.Waiting.Targets, *deleted)
	default:
		r.Going = append(r.Going, *deleted)
	}
}

func (r *Rescue) objection(rt *kimv1.Runtime, rivals claimants) string {
	return cmp.Or(r.c.rescueObjection(rt), rivals.objection(rt), r.kymas.objection(rt))
}

// Current are the targets that are not held for being outdated, so that their edits take effect after the rescue.
func (r *Rescue) Current() []kimv1.Runtime {
	return view.Where(r.Targets, func(rt *kimv1.Runtime) bool { return rt.Status.Copy == nil || rt.Status.Copy.Outdated == "" })
}

// Preview says what those edits do to the Shoots.
func (r *Rescue) Preview(ctx context.Context) Preview {
	// The generation that the cluster's tasks have last completed tells of an edit without the garden.
	edited := slices.ContainsFunc(r.Current(), func(rt kimv1.Runtime) bool {
		return rt.Status.InCluster[kimv1.TaskInfo].Generation != rt.SpecGeneration() || rt.Requested(kimv1.AnnotationForce)
	})
	if !edited {
		return Preview{}
	}
	return r.c.nextUpdates(ctx, r.Current(), true)
}

// Apply can be interrupted at any point. A later rescue with the same folder goes on from there.
func (r *Rescue) Apply(ctx context.Context) error {
	if err := forEach(r.Waiting.Targets, func(rt *kimv1.Runtime) error { return r.c.protectForRescue(ctx, rt) }); err != nil {
		return err
	}
	// Once more, since the question may have stood for a long time.
	rivals, err := r.look(ctx)
	if err != nil {
		return err
	}
	err = forEach(r.Targets, func(rt *kimv1.Runtime) error {
		err := r.rescue(ctx, rt, rivals)
		if !errors.Is(err, errTooLate) {
			return err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.lost = append(r.lost, *rt)
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w\nThese are not rescued yet. After a transient error, run the command again with the same --dir", err)
	}
	lost := sets.New(view.Names(r.lost)...)
	r.Targets = view.Where(r.Targets, func(rt *kimv1.Runtime) bool { return !lost.Has(rt.Name) })
	return r.checkNewcomers(ctx)
}

// checkNewcomers finds a Runtime of another name that somebody has created for the same Shoot meanwhile.
func (r *Rescue) checkNewcomers(ctx context.Context) error {
	fleet, err := r.c.Facts.Runtimes(ctx, "")
	rivals := claimantsOf(fleet)
	for _, rt := range r.Targets {
		if rival := rivals.rivalOf(&rt); rival != "" {
			err = errors.Join(err, r.c.refuse("%s is rescued, but somebody else has created the Runtime %s for its Shoot or its runtime ID meanwhile; see %s", rt.Name, rival, view.Describe.On(rt.Name)))
		}
	}
	return err
}

// Done tells whether the operator has done all that it will for a rescued Runtime.
func (*Rescue) Done(rt *kimv1.Runtime) bool {
	return atRest(rt) || view.IsOutdated(rt)
}

// ErrLeftOut is nil unless a deleted Runtime has been left out.
func (r *Rescue) ErrLeftOut() error {
	if r.left == 0 {
		return nil
	}
	return fmt.Errorf("%s left out", view.Count(r.left, "deleted Runtime"))
}

// TooLate is nil unless a cluster is lost.
func (r *Rescue) TooLate() error {
	return tooLateFor(r.lost)
}
