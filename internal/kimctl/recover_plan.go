package kimctl

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/restore"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// A recovery is what is known and planned for one Shoot.
type recovery struct {
	live *gardener.Shoot
	// held is the Runtime that owns the Shoot, or nil.
	held *kimv1.Runtime
	// copied is the Runtime as the garden has it. If that is nil, copyProblem says why.
	copied      *kimv1.Runtime
	copyProblem string
	header      runtimecopy.Header
	// next is the Runtime as it is to be.
	next *kimv1.Runtime
}

type recoveryPlan struct {
	recoveries []recovery
	// undecided have a Runtime and a copy, of which either may be the newer.
	undecided []recovery
	left      causes
}

func (p *recoveryPlan) runtimes() (runtimes []kimv1.Runtime) {
	for _, one := range p.recoveries {
		runtimes = append(runtimes, *one.next.DeepCopy())
	}
	return runtimes
}

// manifests can be given to kubectl.
func (p *recoveryPlan) manifests() []kimv1.Runtime {
	runtimes := []kimv1.Runtime{}
	for _, one := range p.recoveries {
		manifest := runtimecopy.Content{Labels: one.next.Labels, Annotations: one.next.Annotations, Spec: one.next.Spec}.Runtime(one.next.Namespace, one.next.Name)
		runtimes = append(runtimes, *manifest)
	}
	return runtimes
}

func (p *recoveryPlan) errLeftOut() error {
	var left int
	for _, names := range p.left {
		left += len(names)
	}
	if left == 0 {
		return nil
	}
	return fmt.Errorf("%s left out", count(left, "Runtime"))
}

// subject is the best that is known of the Runtime.
func (one recovery) subject() *kimv1.Runtime {
	switch {
	case one.held != nil:
		return one.held
	case one.copied != nil:
		return one.copied
	}
	id := shoot.RuntimeID(one.live)
	return &kimv1.Runtime{ObjectMeta: metav1.ObjectMeta{Name: id}, Spec: kimv1.RuntimeSpec{Shoot: kimv1.RuntimeShoot{Name: one.live.Name}}}
}

func (one recovery) goesBy(name string) bool {
	return goesBy(one.subject(), name) || one.copied != nil && goesBy(one.copied, name)
}

func (r *recoverRequest) plan(ctx context.Context, names []string) (*recoveryPlan, error) {
	selector, err := parseSelector(r.selector)
	if err != nil {
		return nil, err
	}
	fleet, err := r.runtimes(ctx, "")
	if err != nil {
		return nil, err
	}
	all, err := r.gather(ctx, fleet)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := r.checkName(name, all, fleet); err != nil {
			return nil, err
		}
	}
	// Only the flags have a bearing on whether a Runtime without a copy is held, and the operator's own verdict counts too.
	builder, err := r.builder(ctx)
	if err != nil {
		builder = shoot.Builder{Config: &config.Config{}}
	}
	if len(names) > 0 {
		r.kymas.read(ctx, r.app)
	}

	plan, rivals, matched := &recoveryPlan{}, claimantsOf(fleet), false
	for _, one := range all {
		selected := selector.Matches(labels.Set(one.subject().Labels)) || one.copied != nil && selector.Matches(labels.Set(one.copied.Labels))
		if !selected || len(names) > 0 && !slices.ContainsFunc(names, one.goesBy) {
			continue
		}
		matched = true
		if one.held != nil && restore.Judge(builder, one.held, one.live).Outdated == "" {
			continue
		}
		objection, undecided := r.objection(one, rivals, len(names) > 0)
		if objection == "" {
			one.next = r.next(one)
			objection = r.admit(ctx, one)
		}
		switch {
		case objection == "":
			plan.recoveries = append(plan.recoveries, one)
		case undecided && one.held != nil:
			plan.undecided = append(plan.undecided, one)
			fallthrough
		default:
			plan.left.add(strings.ReplaceAll(objection, "kimctl", r.name), one.subject())
		}
	}
	if !matched && r.selector != "" {
		return nil, fmt.Errorf("no Runtime with a Shoot, and no copy in the garden, matches %s", r.selector)
	}
	return plan, nil
}

// checkName refuses a name that fits no Runtime, or several.
func (r *recoverRequest) checkName(name string, all []recovery, fleet []kimv1.Runtime) error {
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
		return fmt.Errorf("%q fits %d Runtimes; name one of them: %s", name, len(fits), strings.Join(fits, ", "))
	case len(fits) == 0 && !slices.ContainsFunc(fleet, func(rt kimv1.Runtime) bool { return goesBy(&rt, name) }):
		return fmt.Errorf("%w, and neither has a copy in the garden", &unknownName{name: name, namespace: r.namespace})
	}
	return nil
}

// gather returns each Shoot with a runtime ID that is not being deleted, with its Runtime and its copy.
func (r *recoverRequest) gather(ctx context.Context, fleet []kimv1.Runtime) (all []recovery, err error) {
	g, err := r.garden(ctx)
	if err != nil {
		return nil, err
	}
	shoots, err := g.shoots(ctx)
	if err != nil {
		return nil, err
	}
	parts, err := g.copyParts(ctx)
	if err != nil {
		return nil, err
	}
	claims := map[string][]ownership.Claim{}
	for i := range fleet {
		name := fleet[i].Spec.Shoot.Name
		claims[name] = append(claims[name], ownership.Claim{Runtime: &fleet[i], Shoot: shoots[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(shoots)) {
		one := recovery{live: shoots[name]}
		if shoot.RuntimeID(one.live) == "" || one.live.DeletionTimestamp != nil {
			continue
		}
		for i, claim := range claims[name] {
			if ownership.Decide(ownership.Evidence{Claim: claim, Others: slices.Delete(slices.Clone(claims[name]), i, i+1)}).Verdict == ownership.Ours {
				one.held = claim.Runtime
			}
		}
		one.readCopy(r.namespace, parts)
		shoot.Slim(one.live)
		all = append(all, one)
	}
	return all, nil
}

func (g *garden) copyParts(ctx context.Context) ([]corev1.ConfigMap, error) {
	var parts corev1.ConfigMapList
	if err := g.List(ctx, &parts, client.InNamespace(g.project.Namespace()), client.HasLabels{runtimecopy.LabelShoot}); err != nil {
		return nil, fmt.Errorf("listing the ConfigMaps of large copies: %w", err)
	}
	return parts.Items, nil
}

// readCopy needs the Shoot before it is slimmed.
func (one *recovery) readCopy(namespace string, parts []corev1.ConfigMap) {
	var found bool
	one.header, found = runtimecopy.Stored(one.live)
	if !found {
		one.copyProblem = "the garden has no copy of it"
	} else if content, err := runtimecopy.Read(one.live, one.header, parts); err != nil {
		one.copyProblem = err.Error()
	} else {
		one.copied = content.Runtime(namespace, one.header.Name)
	}
}

// objection says why a missing or held Runtime is left out, or is empty. It is undecided if --take would settle it.
func (r *recoverRequest) objection(one recovery, rivals claimants, named bool) (objection string, undecided bool) {
	const chooseSide = "Choose a side with --take=copy or --take=runtime"
	switch missing := one.held == nil; {
	case missing && one.copied == nil:
		return "is missing, and " + one.copyProblem + ". Write the Runtime, and compare it with 'kimctl diff -f FILE' before you create it", false
	case missing && r.take == sideRuntime:
		return "is missing, so only its copy's side can be taken", false
	case missing && slices.ContainsFunc(claimsOf(one.copied), func(claim string) bool { return len(rivals[claim]) > 0 }):
		return "is missing, and another Runtime has its Shoot name or its runtime ID; see 'kimctl status', and correct or delete that one first", false
	case !missing && isDeleted(one.held) && (!named || r.take == sideRuntime):
		return "is being deleted. Confirm that with 'kimctl deletions confirm', or name the Runtime to replace it by its copy", false
	case !missing && isDeleted(one.held) && r.kymas.objection(one.held) != "":
		return r.kymas.objection(one.held), false
	case r.take == sideRuntime:
		return "", false
	case one.copied == nil:
		return "may be older than its cluster, and " + one.copyProblem + ". Correct the Runtime with the help of 'kimctl diff', then pass --take=runtime", false
	case r.take == sideCopy:
		return "", false
	case one.header.Superseded(one.live) && missing:
		return "is missing, and its copy may be outdated: another operator has written the Shoot since. Pass --take=copy to create it all the same", true
	case one.header.Superseded(one.live):
		return "its copy may be the older one: another operator has written the Shoot since. " + chooseSide, true
	case !missing && restore.MayBeNewer(one.held, one.header) != "":
		return "its copy may be the older one: " + restore.MayBeNewer(one.held, one.header) + ". " + chooseSide, true
	}
	return "", false
}

// next returns the Runtime as it is to be. It has no pending request, since one in a backup has been served long ago.
func (r *recoverRequest) next(one recovery) *kimv1.Runtime {
	var next *kimv1.Runtime
	switch held := one.held; {
	case held == nil || isDeleted(held):
		next = one.copied.DeepCopy()
		next.Finalizers = []string{kimv1.Finalizer}
		if shoot.Built(one.live) {
			metav1.SetMetaDataAnnotation(&next.ObjectMeta, kimv1.AnnotationProvisioned, "true")
		}
	case r.take == sideRuntime:
		next = held.DeepCopy()
	default:
		next = held.DeepCopy()
		copied := runtimecopy.Annotations(held)
		maps.DeleteFunc(next.Annotations, func(key, _ string) bool {
			_, isCopied := copied[key]
			return isCopied
		})
		next.Labels, next.Annotations, next.Spec = one.copied.Labels, labels.Merge(next.Annotations, one.copied.Annotations), *one.copied.Spec.DeepCopy()
		next.Generation++
	}
	if held := one.held; held != nil && r.take != sideRuntime {
		if restore.MayBeNewer(held, one.header) != "" {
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
	if one.held != nil || one.header.Superseded(one.live) {
		metav1.SetMetaDataAnnotation(&next.ObjectMeta, kimv1.AnnotationAccept, restore.Token(next, one.live))
	}
	return next
}

// admit finds a held Runtime that KCP would not let us edit into its copy. Any other error shows at the write.
func (r *recoverRequest) admit(ctx context.Context, one recovery) (objection string) {
	if one.held == nil || isDeleted(one.held) || r.take == sideRuntime {
		return ""
	}
	if err := r.kcp.Update(ctx, one.next.DeepCopy(), client.DryRunAll); apierrors.IsInvalid(err) {
		return fmt.Sprintf("KCP refuses the edit: %v. For an immutable field, delete the Runtime, which the operator holds, and name it to 'kimctl recover' once more", err)
	}
	return ""
}
