package rollout

import (
	"context"
	"errors"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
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
	memory  *memory
	// all are the rollouts in the namespace.
	all      []kimv1.RuntimeRollout
	profiles []gardener.CloudProfile
	cidrs    []string
	// freshShoots are nil unless they have just been read from the garden.
	freshShoots map[string]*gardener.Shoot

	facts rollout.Facts
	// judged has the resource version of each member.
	judged map[string]string
}

func (r *Reconciler) gather(ctx context.Context, stored *kimv1.RuntimeRollout, freshShoots map[string]*gardener.Shoot) (*pass, error) {
	// Stored before the reads, so that no event after them is missed.
	entry, _ := r.memories.LoadOrStore(stored.Name, &memory{})
	var (
		rollouts kimv1.RuntimeRolloutList
		profiles gardener.CloudProfileList
	)
	if err := errors.Join(r.KCP.Cache.List(ctx, &rollouts), r.Garden.Cache.List(ctx, &profiles)); err != nil {
		return nil, err
	}
	p := &pass{
		Reconciler: r, rollout: stored, change: rollout.Change{RolloutChange: stored.Spec.Change, Builder: r.Builder},
		memory: entry.(*memory), //nolint:forcetypeassert // Nothing else is stored.
		all:    rollouts.Items, profiles: profiles.Items, freshShoots: freshShoots, judged: map[string]string{},
	}
	p.facts = rollout.Facts{Configuration: p.change.Configuration(), FreshShoots: freshShoots != nil, Now: r.Clock.Now()}
	var err error
	p.cidrs, err = r.ACLAddresses(ctx, r.Builder)
	if err != nil {
		log.FromContext(ctx).Error(err, "Leaving out the Runtimes whose update needs the ACL ConfigMap")
	}
	if basis := shoot.Hash([]any{stored.UID, p.cidrs, rollout.Offers(p.profiles, p.facts.Now)}); basis != p.memory.basis {
		*p.memory = memory{basis: basis, previews: map[types.UID]preview{}, attempts: map[types.UID]*attempt{}}
	}
	observer := rollout.NewObserver(stored, p.all, p.facts.Now)
	if err := errors.Join(p.noteShoots(ctx, observer), p.observeFleet(ctx, observer), p.observeAbsent(ctx, observer)); err != nil {
		return nil, err
	}
	slices.SortFunc(p.facts.Fleet, func(a, b rollout.Member) int { return strings.Compare(a.Name, b.Name) })
	return p, nil
}

func (p *pass) observeFleet(ctx context.Context, observer *rollout.Observer) error {
	var size int64
	defer func() { p.fleetSize.Store(size) }()
	return p.EachRuntime(ctx, func(rt *kimv1.Runtime) error {
		size++
		if !observer.Concerns(rt) {
			return nil
		}
		live, err := p.shootOf(ctx, rt)
		if err != nil {
			return err
		}
		effect, err := p.effectOn(ctx, rt, live)
		if err != nil {
			return err
		}
		m := observer.Observe(rt, live, effect)
		if live != nil && p.memory.attempts[rt.UID] != nil {
			m.Attempt = p.memory.attemptFor(p.rollout, rt, live).at(p.facts.Now)
		}
		p.facts.Fleet, p.judged[rt.Name] = append(p.facts.Fleet, m), rt.ResourceVersion
		return nil
	})
}

// observeAbsent adds the updates under way whose Runtimes are gone. Their clusters may still be there.
func (p *pass) observeAbsent(ctx context.Context, observer *rollout.Observer) error {
	for _, update := range p.rollout.Status.Updates {
		if _, present := p.judged[update.Runtime]; present {
			continue
		}
		live, err := p.findShoot(ctx, update.Shoot)
		if err != nil {
			return err
		}
		p.facts.Fleet = append(p.facts.Fleet, observer.ObserveAbsent(update, live))
	}
	return nil
}

// noteShoots reads the Shoots that have a record, without copying them. A rollout that is new may also have been restored before their Runtimes.
func (p *pass) noteShoots(ctx context.Context, observer *rollout.Observer) error {
	var shoots gardener.ShootList
	err := p.Garden.Cache.List(ctx, &shoots, client.MatchingFields{byRollout: p.rollout.Name}, client.UnsafeDisableDeepCopy)
	for i := range shoots.Items {
		observer.NoteShoot(&shoots.Items[i])
		if p.rollout.Status.ObservedGeneration == 0 {
			p.facts.EarlierUIDs = append(p.facts.EarlierUIDs, observer.EarlierUID(&shoots.Items[i]))
		}
	}
	return err
}

func (p *pass) effectOn(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) (rollout.Effect, error) {
	next := preview{resourceVersion: rt.ResourceVersion}
	if live != nil {
		next.shootGeneration = live.Generation
	}
	if known := p.memory.previews[rt.UID]; known.resourceVersion == next.resourceVersion && known.shootGeneration == next.shootGeneration {
		return known.effect, nil
	}
	in, err := p.inputOf(ctx, rt, live)
	if err != nil {
		return rollout.Effect{}, err
	}
	next.effect = p.change.Assess(in, p.profiles, p.facts.Now).Effect
	p.memory.previews[rt.UID] = next
	return next.effect, nil
}

// inputOf reads neither AuditLogs nor the registry caches' Secrets. Without them, the builder keeps what the Shoot has.
func (p *pass) inputOf(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) (shoot.Input, error) {
	login, err := kube.Find[corev1.ConfigMap](ctx, p.Garden.Cache, p.Garden.Namespace, shoot.LoginPrefix+rt.Spec.Shoot.Name)
	in := shoot.Input{Runtime: rt, Live: live, Login: login, OperatorCIDRs: p.cidrs}
	in.Applied, _ = p.Builder.LastApplied(in)
	return in, err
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

// withShoot is asJudged for a member that had a Shoot.
func (p *pass) withShoot(ctx context.Context, name string) (*kimv1.Runtime, *gardener.Shoot, error) {
	rt, err := p.asJudged(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	live, err := p.shootOf(ctx, rt)
	if err == nil && live == nil {
		err = errChanged
	}
	return rt, live, err
}

// shootOf is nil unless the Runtime owns a Shoot.
func (p *pass) shootOf(ctx context.Context, rt *kimv1.Runtime) (*gardener.Shoot, error) {
	live, err := p.findShoot(ctx, rt.Spec.Shoot.Name)
	if err != nil || !ownership.Owns(rt, live) {
		return nil, err
	}
	return live, nil
}

// findShoot knows the Runtime controller's writes before the cache does.
func (p *pass) findShoot(ctx context.Context, name string) (*gardener.Shoot, error) {
	if p.freshShoots != nil {
		return p.freshShoots[name], nil
	}
	live, err := kube.Find[gardener.Shoot](ctx, p.Garden.Cache, p.Garden.Namespace, name)
	if err != nil {
		return nil, err
	}
	return p.Garden.Written.Latest(name, live), nil
}
