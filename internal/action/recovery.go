package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/view"
)

// A Side is what counts where a Runtime and the garden's copy of it differ.
type Side string

// The sides. Without one, the copy counts if it is known to be the newer.
const (
	SideCopy    Side = "copy"
	SideRuntime Side = "runtime"
)

// RecoveryOptions say which Runtimes to recover, and how.
type RecoveryOptions struct {
	Names    []string
	Selector string
	Filters  view.Query
	Take     Side
	// WithoutKyma goes on with a deleted Runtime whose Kyma is gone or going.
	WithoutKyma bool
}

// A Recovery brings KCP in line with the garden's copies, after a restore or the loss of KCP.
type Recovery struct {
	c       *Client
	options RecoveryOptions
	kymas   kymas
	// held has the Runtime that each target replaces, by its name.
	held map[string]*kimv1.Runtime

	// Targets are the Runtimes as they are to be. Each is among Created or Changed too.
	Targets, Created, Changed []kimv1.Runtime
	// Locked are those of Changed that lose their last administrator.
	Locked []kimv1.Runtime
	// Edits lead from the side that does not count to the one that does.
	Edits view.Differences
	// Undecided leads from the Runtime to its copy, where either may be the newer.
	Undecided view.Differences
	LeftOut   view.Causes

	stillHeld []string
}

func (r *Recovery) add(one candidate) {
	r.Targets = append(r.Targets, *one.next.DeepCopy())
	if one.held == nil {
		r.Created = append(r.Created, *one.next)
		return
	}
	r.held[one.next.Name] = one.held
	r.Changed = append(r.Changed, *one.next)
	if r.options.Take != SideRuntime {
		r.Edits.Add(one.next, view.CompareRuntimes(one.held, one.next))
	} else if one.Runtime != nil {
		r.Edits.Add(one.next, view.CompareRuntimes(one.Runtime, one.next))
	}
	if len(cluster.AdministratorsOf(one.next)) == 0 && (one.Runtime == nil || len(cluster.AdministratorsOf(one.Runtime)) > 0) {
		r.Locked = append(r.Locked, *one.next)
	}
}

// Manifests are the targets as they can be given to kubectl.
func (r *Recovery) Manifests() []kimv1.Runtime {
	manifests := []kimv1.Runtime{}
	for _, next := range r.Targets {
		manifests = append(manifests, *runtimecopy.Content{Labels: next.Labels, Annotations: next.Annotations, Spec: next.Spec}.Runtime(next.Namespace, next.Name))
	}
	return manifests
}

// Preview says what reaches the Shoots afterwards. On the copy's side, that is only an update which was owed before.
func (r *Recovery) Preview(ctx context.Context) Preview {
	runtimes := slices.Clone(r.Targets)
	for i := range runtimes {
		if runtimes[i].UID == "" {
			runtimes[i].UID, runtimes[i].Generation = uidOfNew, 1
		}
	}
	return r.c.nextUpdates(ctx, runtimes, true)
}

// Apply writes the targets. One that fails stops no other.
func (r *Recovery) Apply(ctx context.Context) error {
	if err := forEach(r.Targets, func(rt *kimv1.Runtime) error { return r.write(ctx, r.held[rt.Name], rt) }); err != nil {
		return fmt.Errorf("%w\nThe others are recovered. Run the command again for the rest; -o yaml prints a Runtime that has to be corrected by hand", err)
	}
	return nil
}

// Done tells whether the operator has done all that it will for a target, and notes one that it still holds.
func (r *Recovery) Done(rt *kimv1.Runtime) bool {
	_, unseen := rt.Annotations[kimv1.AnnotationAccept]
	if unseen && rt.Status.State != kimv1.StateFailed || rt.StatusIsStale() {
		return false
	}
	if view.IsOutdated(rt) {
		r.stillHeld = append(r.stillHeld, rt.Name)
	}
	return atRest(rt) || view.IsOutdated(rt)
}

// ErrStillHeld is nil unless Done has seen a target that the operator still holds.
func (r *Recovery) ErrStillHeld() error {
	if len(r.stillHeld) == 0 {
		return nil
	}
	return fmt.Errorf("the operator still holds %s, where the Runtime or its copy has changed since it was shown; run the command again", strings.Join(r.stillHeld, ", "))
}

// ErrLeftOut is nil unless a Runtime has been left out.
func (r *Recovery) ErrLeftOut() error {
	var left int
	for _, names := range r.LeftOut {
		left += len(names)
	}
	if left == 0 {
		return nil
	}
	return fmt.Errorf("%s left out", view.Count(left, "Runtime"))
}

// atRest tells whether the operator has done all that it will for a Runtime without a person.
func atRest(rt *kimv1.Runtime) bool {
	return rt.Concluded() || view.IsDeleted(rt) || !rt.StatusIsStale() && slices.Contains([]string{kimv1.ReasonSuspended, kimv1.ReasonHibernated, kimv1.ReasonAccessNotRevoked}, rt.Summary().Reason)
}

// write is one request for a missing or a living Runtime, so an interruption leaves none half done. It leaves the result in next.
func (r *Recovery) write(ctx context.Context, held, next *kimv1.Runtime) error {
	if held == nil {
		return r.c.KCP.Create(ctx, next)
	}
	wanted := next.DeepCopy()
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		latest, err := r.c.Facts.Latest(ctx, held)
		if err != nil {
			return err
		}
		if latest == nil || view.IsDeleted(latest) != view.IsDeleted(held) || !equality.Semantic.DeepEqual(runtimecopy.ContentOf(latest), runtimecopy.ContentOf(held)) {
			return errChangedSinceShown
		}
		if view.IsDeleted(held) {
			return r.replace(ctx, latest, next)
		}
		*next = *latest
		if r.options.Take == SideRuntime {
			return kube.EditMeta(ctx, r.c.KCP, next, func() { next.Annotations = wanted.Annotations })
		}
		next.Labels, next.Annotations, next.Spec = wanted.Labels, wanted.Annotations, wanted.Spec
		return r.c.KCP.Update(ctx, next)
	})
}

// replace is the way out for a Runtime that was written with a wrong immutable field. After an interruption, it is merely missing.
func (r *Recovery) replace(ctx context.Context, deleted, next *kimv1.Runtime) error {
	if objection := r.c.rescueObjection(deleted); objection != "" {
		return errors.New("it " + objection)
	}
	if err := client.IgnoreAlreadyExists(r.c.KCP.Create(ctx, next.DeepCopy(), client.DryRunAll)); err != nil {
		return err
	}
	if err := r.c.removeFinalizer(ctx, deleted); err != nil {
		return err
	}
	return r.c.KCP.Create(ctx, next)
}
