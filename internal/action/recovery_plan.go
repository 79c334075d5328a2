package action

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
	"github.com/kyma-project/kim/internal/view"
)

// A candidate is what is known and planned for one Shoot.
type candidate struct {
	facts.Copy
	// held is the Runtime that owns the Shoot, or nil.
	held *kimv1.Runtime
	// next is the Runtime as it is to be.
	next *kimv1.Runtime
}

// subject is the best that is known of the Runtime.
func (one candidate) subject() *kimv1.Runtime {
	switch {
	case one.held != nil:
		return one.held
	case one.Runtime != nil:
		return one.Runtime
	}
	id := shoot.RuntimeID(one.Shoot)
	return &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Name: id}, Spec: kimv1.RuntimeSpec{Shoot: kimv1.RuntimeShoot{Name: one.Shoot.Name}}}
}

func (one candidate) goesBy(name string) bool {
	return view.GoesBy(one.subject(), name) || one.Runtime != nil && view.GoesBy(one.Runtime, name)
}

// matches takes the Seed, the versions and the health from the Shoot. A copy has no status, and a restored one is outdated.
func (one candidate) matches(filters view.Query) bool {
	if len(filters) == 0 {
		return true
	}
	rt := *one.subject()
	rt.Status.Shoot, _ = shoot.StatusOf(one.Shoot, &kimv1.RuntimeStatus{}, time.Now())
	return filters.Matches(&rt)
}

// PlanRecovery compares the Runtimes with the garden's copies.
func (c *Client) PlanRecovery(ctx context.Context, options RecoveryOptions) (*Recovery, error) {
	selector, err := facts.ParseSelector(options.Selector)
	if err != nil {
		return nil, err
	}
	r := &Recovery{c: c, options: options, held: map[string]*kimv1.Runtime{}}
	all, fleet, err := r.candidates(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range options.Names {
		if err := r.checkName(name, all, fleet); err != nil {
			return nil, err
		}
	}
	all = slices.DeleteFunc(all, func(one candidate) bool {
		selected := selector.Matches(labels.Set(one.subject().Labels)) || one.Runtime != nil && selector.Matches(labels.Set(one.Runtime.Labels))
		return !selected || !one.matches(options.Filters) || len(options.Names) > 0 && !slices.ContainsFunc(options.Names, one.goesBy)
	})
	if len(all) == 0 && options.Selector != "" {
		return nil, fmt.Errorf("no Runtime with a Shoot, and no copy in the garden, matches %s", options.Selector)
	}
	if len(all) == 0 && len(options.Filters) > 0 {
		return nil, errors.New("no Runtime with a Shoot, and no copy in the garden, matches the filters")
	}
	// Only the flags have a bearing on whether a Runtime without a copy is held, and the operator's own judgement counts too.
	builder, unknown := c.Builder(ctx)
	if unknown != nil {
		builder = shoot.Builder{Config: &config.Config{}}
	}
	r.kymas = c.readKymas(ctx, options.WithoutKyma || len(options.Names) == 0)
	rivals := claimantsOf(fleet)
	for _, one := range all {
		if one.held == nil || restore.Judge(builder, one.held, one.Shoot).Outdated != "" {
			r.consider(ctx, one, rivals)
		}
	}
	return r, nil
}

func (r *Recovery) consider(ctx context.Context, one candidate, rivals claimants) {
	objection, undecided := r.objection(one, rivals)
	if objection == "" {
		one.next = r.next(one)
		objection = r.admit(ctx, one)
	}
	if objection == "" {
		r.add(one)
		return
	}
	r.LeftOut.Add(objection, one.subject())
	if undecided && one.held != nil {
		r.Undecided.Add(one.held, view.CompareRuntimes(one.held, one.Runtime))
	}
}

// checkName refuses a name that fits no Runtime, or several.
func (r *Recovery) checkName(name string, all []candidate, fleet []kimv1.Runtime) error {
	var fits []string
	for _, one := range all {
		if one.subject().Name == name {
			return nil
		}
		if one.goesBy(name) {
			fits = append(fits, one.subject().Name)
		}
	}
	switch {
	case len(fits) > 1:
		return facts.AmbiguousName(name, fits)
	case len(fits) == 0 && !slices.ContainsFunc(fleet, func(rt kimv1.Runtime) bool { return view.GoesBy(&rt, name) }):
		return fmt.Errorf("%w, and neither has a copy in the garden", &facts.UnknownName{Name: name, Namespace: r.c.Facts.Namespace})
	}
	return nil
}

// candidates returns each Shoot with a runtime ID that is not being deleted, with its Runtime and its copy, and all Runtimes.
func (r *Recovery) candidates(ctx context.Context) (all []candidate, fleet []kimv1.Runtime, err error) {
	fleet, err = r.c.Facts.Runtimes(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	project, err := r.c.Garden(ctx)
	if err != nil {
		return nil, nil, err
	}
	g, err := facts.OfServers(ctx, r.c.KCP, r.c.Facts.Namespace, project, shoot.Builder{}, true)
	if err != nil {
		return nil, nil, err
	}
	owners := map[string]*kimv1.Runtime{}
	for i := range fleet {
		evidence, err := g.Evidence(ctx, &fleet[i])
		if err != nil {
			return nil, nil, err
		}
		if ownership.Decide(evidence).Verdict == ownership.Ours {
			owners[evidence.Shoot.Name] = &fleet[i]
		}
	}
	copies, err := project.Copies(ctx, r.c.Facts.Namespace)
	for _, copied := range copies {
		if shoot.RuntimeID(copied.Shoot) != "" && copied.Shoot.DeletionTimestamp == nil {
			all = append(all, candidate{Copy: copied, held: owners[copied.Shoot.Name]})
		}
	}
	return all, fleet, err
}

// objection says why a missing or held Runtime is left out, or is empty. It is undecided if --take would settle it.
func (r *Recovery) objection(one candidate, rivals claimants) (objection string, undecided bool) {
	const chooseSide = "Choose a side with --take=copy or --take=runtime"
	switch missing := one.held == nil; {
	case missing && one.Runtime == nil:
		return r.c.say("is missing, and %s. Write the Runtime, and compare it with %s before you create it", one.Problem, view.TryFile), false
	case missing && r.options.Take == SideRuntime:
		return "is missing, so only its copy's side can be taken", false
	case missing && slices.ContainsFunc(claimsOf(one.Runtime), func(claim string) bool { return len(rivals[claim]) > 0 }):
		return r.c.say("is missing, and another Runtime has its Shoot name or its runtime ID; see %s, and correct or delete that one first", view.ShowFleet), false
	case !missing && view.IsDeleted(one.held) && (len(r.options.Names) == 0 || r.options.Take == SideRuntime):
		return r.c.say("is being deleted. Confirm that with %s, or name the Runtime to replace it by its copy", view.ConfirmDeletion), false
	case !missing && view.IsDeleted(one.held) && r.kymas.objection(one.held) != "":
		return r.kymas.objection(one.held), false
	case r.options.Take == SideRuntime:
		return "", false
	case one.Runtime == nil:
		return r.c.say("may be older than its cluster, and %s. Correct the Runtime with the help of %s, then pass --take=runtime", one.Problem, view.Diff), false
	case r.options.Take == SideCopy:
		return "", false
	case one.Header.Superseded(one.Shoot) && missing:
		return "is missing, and its copy may be outdated: another operator has written the Shoot since. Pass --take=copy to create it all the same", true
	case one.Header.Superseded(one.Shoot):
		return "its copy may be the older one: another operator has written the Shoot since. " + chooseSide, true
	case !missing && restore.MayBeNewer(one.held, one.Header) != "":
		return "its copy may be the older one: " + restore.MayBeNewer(one.held, one.Header) + ". " + chooseSide, true
	}
	return "", false
}

// next returns the Runtime as it is to be. It has no pending request, since one in a backup has been served long ago.
func (r *Recovery) next(one candidate) *kimv1.Runtime {
	var next *kimv1.Runtime
	switch held := one.held; {
	case held == nil || view.IsDeleted(held):
		next = one.Runtime.DeepCopy()
		next.Finalizers = []string{kimv1.Finalizer}
		if shoot.Built(one.Shoot) {
			metav1.SetMetaDataAnnotation(&next.ObjectMeta, kimv1.AnnotationProvisioned, "true")
		}
	case r.options.Take == SideRuntime:
		next = held.DeepCopy()
	default:
		next = held.DeepCopy()
		copied := runtimecopy.Annotations(held)
		maps.DeleteFunc(next.Annotations, func(key, _ string) bool {
			_, isCopied := copied[key]
			return isCopied
		})
		next.Labels, next.Annotations, next.Spec = one.Runtime.Labels, labels.Merge(next.Annotations, one.Runtime.Annotations), *one.Runtime.Spec.DeepCopy()
		next.Generation++
	}
	if held := one.held; held != nil && r.options.Take != SideRuntime {
		if restore.MayBeNewer(held, one.Header) != "" {
			cluster.KeepRemovals(held, next)
		}
		if held.Protected() {
			metav1.SetMetaDataAnnotation(&next.ObjectMeta, kimv1.AnnotationProtection, "true")
		}
	}
	for _, request := range kimv1.Requests {
		if next.Requested(request) {
			delete(next.Annotations, request)
		}
	}
	if one.held != nil || one.Header.Superseded(one.Shoot) {
		metav1.SetMetaDataAnnotation(&next.ObjectMeta, kimv1.AnnotationAccept, restore.Token(next, one.Shoot))
	}
	return next
}

// admit finds a held Runtime that KCP would not let us edit into its copy. Any other error shows at the write.
func (r *Recovery) admit(ctx context.Context, one candidate) (objection string) {
	if one.held == nil || view.IsDeleted(one.held) || r.options.Take == SideRuntime {
		return ""
	}
	if err := r.c.KCP.Update(ctx, one.next.DeepCopy(), client.DryRunAll); apierrors.IsInvalid(err) {
		return r.c.say("KCP refuses the edit: %s. For an immutable field, delete the Runtime, which the operator holds, and name it to %s once more", err, view.Recover)
	}
	return ""
}
