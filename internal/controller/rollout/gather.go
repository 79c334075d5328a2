package rollout

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// pass holds what one reconcile has gathered.
type pass struct {
	*Reconciler
	rollout *kimv1.RuntimeRollout
	change  rollout.Change
	// all are the rollouts in the namespace.
	all      []kimv1.RuntimeRollout
	profiles []gardener.CloudProfile
	cidrs    []string
	members  []rollout.Member
	// judged has the resource version of each member.
	judged map[string]string
}

// previews remembers what the change would do to each Runtime. Working that out takes milliseconds, so
// without them a reconcile of a large fleet would take a minute. A restart may lose them.
type previews struct {
	// basis is a digest of the rollout's UID and of the inputs that all Runtimes share.
	basis     string
	byRuntime map[types.UID]preview
}

type preview struct {
	// The Runtime's status reports differences, so it also changes with whatever else bears on them.
	resourceVersion string
	shootGeneration int64

	effect  rollout.Effect
	problem string
}

func (r *Reconciler) gather(ctx context.Context, stored *kimv1.RuntimeRollout) (*pass, error) {
	// Stored before the reads, so that no event after them is missed.
	entry, _ := r.previews.LoadOrStore(stored.Name, &previews{})
	known := entry.(*previews) //nolint:forcetypeassert // Nothing else is stored.
	var (
		rollouts kimv1.RuntimeRolloutList
		profiles gardener.CloudProfileList
	)
	if err := errors.Join(r.KCP.Cache.List(ctx, &rollouts), r.Garden.Cache.List(ctx, &profiles)); err != nil {
		return nil, err
	}
	p := &pass{
		Reconciler: r, rollout: stored, change: rollout.Change{RolloutChange: stored.Spec.Change, Builder: r.Builder},
		all: rollouts.Items, profiles: profiles.Items, judged: map[string]string{},
	}
	var err error
	if p.cidrs, err = r.ACLAddresses(ctx, r.Builder); err != nil {
		log.FromContext(ctx).Error(err, "Leaving out the Runtimes whose update needs the ACL ConfigMap")
	}
	now := r.Clock.Now()
	if basis := shoot.Hash([]any{stored.UID, p.cidrs, rollout.Offers(p.profiles, now)}); basis != known.basis {
		*known = previews{basis: basis, byRuntime: map[types.UID]preview{}}
	}
	selector, size := rollout.Selector(stored), int64(0)
	err = r.EachRuntime(ctx, func(rt *kimv1.Runtime) error {
		size++
		if _, recorded := rt.Annotations[kimv1.AnnotationRolloutPrefix+stored.Name]; !recorded && !selector.Matches(labels.Set(rt.Labels)) {
			return nil
		}
		return p.observe(ctx, rt, known, now)
	})
	if err != nil {
		return nil, err
	}
	r.fleetSize.Store(size)
	slices.SortFunc(p.members, func(a, b rollout.Member) int { return strings.Compare(a.Name, b.Name) })
	return p, nil
}

func (p *pass) observe(ctx context.Context, rt *kimv1.Runtime, known *previews, now time.Time) error {
	live, err := p.shootOf(ctx, rt)
	if err != nil {
		return err
	}
	m := rollout.Observe(p.rollout, p.all, rt, live, now)
	if m.NeedsPreview() {
		result := known.byRuntime[rt.UID]
		if result.resourceVersion != rt.ResourceVersion || result.shootGeneration != live.Generation {
			if result, err = p.preview(ctx, rt, live, now); err != nil {
				return err
			}
			known.byRuntime[rt.UID] = result
		}
		m.Effect, m.Problem = result.effect, result.problem
	}
	p.members, p.judged[rt.Name] = append(p.members, m), rt.ResourceVersion
	return nil
}

// preview reads neither AuditLogs nor the registry caches' Secrets. Without them, the builder keeps what the Shoot has.
func (p *pass) preview(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot, now time.Time) (preview, error) {
	login, err := kube.Find[corev1.ConfigMap](ctx, p.Garden.Cache, p.Garden.Namespace, shoot.LoginPrefix+live.Name)
	if err != nil {
		return preview{}, err
	}
	in := shoot.Input{Runtime: rt, Live: live, Login: login, OperatorCIDRs: p.cidrs}
	in.Applied, _ = p.Builder.LastApplied(in)
	return preview{rt.ResourceVersion, live.Generation, rollout.EffectOf(p.change.Preview(in)), p.change.Check(in, p.profiles, now)}, nil
}

// errChanged asks for another reconcile.
var errChanged = errors.New("a Runtime has changed since it was judged")

// asJudged reads a member's Runtime once more, since keeping them all would double the fleet in memory.
func (p *pass) asJudged(ctx context.Context, name string) (*kimv1.Runtime, error) {
	rt, err := kube.Find[kimv1.Runtime](ctx, p.KCP.Cache, p.rollout.Namespace, name)
	if err == nil && (rt == nil || rt.ResourceVersion != p.judged[name]) {
		return nil, errChanged
	}
	return rt, err
}

// shootOf is nil unless the Runtime owns a Shoot.
func (p *pass) shootOf(ctx context.Context, rt *kimv1.Runtime) (*gardener.Shoot, error) {
	live, err := kube.Find[gardener.Shoot](ctx, p.Garden.Cache, p.Garden.Namespace, rt.Spec.Shoot.Name)
	if err != nil || !ownership.Owns(rt, live) {
		return nil, err
	}
	return live, nil
}
