package rollout

import (
	"context"
	"errors"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kube"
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
	// gatherer reads the Shoots from the cache, or from a list that the garden has just given.
	gatherer facts.Gatherer

	facts rollout.Facts
	// judged has the resource version of each member.
	judged map[string]string
}

// gather takes nil for freshShoots unless the Shoots have just been read from the garden.
func (r *Reconciler) gather(ctx context.Context, stored *kimv1.RuntimeRollout, freshShoots client.Reader) (*pass, error) {
	// Stored before the reads, so that no event after them is missed.
	remembered, found := r.memories.Load(stored.Name)
	if !found {
		remembered = &memory{}
		r.memories.Store(stored.Name, remembered)
	}
	p := &pass{
		Reconciler: r, rollout: stored, memory: remembered, gatherer: r.Facts.From(r.Garden.Cached()), judged: map[string]string{},
	}
	if freshShoots != nil {
		p.gatherer = r.Facts.From(freshShoots)
	}
	var rolloutsErr, profilesErr error
	p.all, rolloutsErr = p.gatherer.Rollouts(ctx)
	p.profiles, profilesErr = p.gatherer.CloudProfiles(ctx)
	calendars, calendarsErr := p.gatherer.Calendars(ctx)
	if err := errors.Join(rolloutsErr, profilesErr, calendarsErr); err != nil {
		return nil, err
	}
	p.change = rollout.ChangeOf(stored, p.all, r.Builder)
	p.facts = rollout.Facts{Configuration: p.change.Configuration(), Withheld: p.change.Withheld, FreshShoots: freshShoots != nil, Now: r.Clock.Now()}
	cidrs, err := p.gatherer.OperatorCIDRs(ctx)
	if err != nil {
		log.FromContext(ctx).Error(err, "Going by the last good list of the ACL ConfigMap, if there is one")
	}
	if basis := shoot.Hash([]any{stored.UID, cidrs, p.change.Withheld, rollout.Offers(p.profiles, p.facts.Now)}); basis != p.memory.basis {
		*p.memory = memory{basis: basis, previews: map[types.UID]preview{}, attempts: map[types.UID]*attempt{}}
	}
	observer := rollout.NewObserver(stored, p.all, p.facts.Now)
	p.facts.Problem = errors.Join(p.change.Problem(), observer.Respect(calendars))
	if err := errors.Join(p.noteShoots(ctx, observer), p.observeFleet(ctx, observer), p.observeAbsent(ctx, observer)); err != nil {
		return nil, err
	}
	slices.SortFunc(p.facts.Fleet, func(a, b rollout.Member) int { return strings.Compare(a.Name, b.Name) })
	return p, nil
}

func (p *pass) observeFleet(ctx context.Context, observer *rollout.Observer) error {
	runtimes, err := p.gatherer.Runtimes(ctx, "")
	if err != nil {
		return err
	}
	p.fleetSize.Store(int64(len(runtimes)))
	for i := range runtimes {
		rt := &runtimes[i]
		if !observer.Concerns(rt) {
			continue
		}
		found, err := p.gatherer.Of(ctx, rt)
		if err != nil {
			return err
		}
		m := observer.Observe(rt, found.Live, p.effectOn(found.Input))
		if found.Live != nil && p.memory.attempts[rt.UID] != nil {
			m.Attempt = p.memory.attemptFor(p.rollout, rt, found.Live).at(p.facts.Now)
		}
		p.facts.Fleet, p.judged[rt.Name] = append(p.facts.Fleet, m), rt.ResourceVersion
	}
	return nil
}

// observeAbsent adds the updates under way whose Runtimes are gone. Their clusters may still be there.
func (p *pass) observeAbsent(ctx context.Context, observer *rollout.Observer) error {
	for _, update := range p.rollout.Status.Updates {
		if _, present := p.judged[update.Runtime]; present {
			continue
		}
		live, err := p.gatherer.Shoot(ctx, update.Shoot)
		if err != nil {
			return err
		}
		p.facts.Fleet = append(p.facts.Fleet, observer.ObserveAbsent(update, live))
	}
	return nil
}

// noteShoots reads the Shoots that have a record. A rollout that is new may also have been restored before their Runtimes.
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

func (p *pass) effectOn(in shoot.Input) rollout.Effect {
	next := preview{resourceVersion: in.Runtime.ResourceVersion}
	if in.Live != nil {
		next.shootGeneration = in.Live.Generation
	}
	if known := p.memory.previews[in.Runtime.UID]; known.resourceVersion == next.resourceVersion && known.shootGeneration == next.shootGeneration {
		return known.effect
	}
	next.effect = p.change.Assess(in, p.profiles, p.facts.Now).Effect
	p.memory.previews[in.Runtime.UID] = next
	return next.effect
}

// errChanged asks for another reconcile.
var errChanged = errors.New("a Runtime has changed since it was judged")

// asJudged returns a copy of a member's Runtime, to write to.
func (p *pass) asJudged(ctx context.Context, name string) (*kimv1.Runtime, error) {
	rt, err := kube.Find[kimv1.Runtime](ctx, p.KCP.Cache, p.rollout.Namespace, name)
	if err == nil && (rt == nil || rt.ResourceVersion != p.judged[name]) {
		return nil, errChanged
	}
	return rt, err
}

// withShoot is asJudged for a member that had a Shoot, with all the facts about it.
func (p *pass) withShoot(ctx context.Context, name string) (shoot.Input, error) {
	rt, err := p.asJudged(ctx, name)
	if err != nil {
		return shoot.Input{}, err
	}
	found, err := p.gatherer.Of(ctx, rt)
	if err == nil && found.Live == nil {
		err = errChanged
	}
	return found.Input, err
}
