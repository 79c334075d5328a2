package rollout

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/shoot"
)

// Change is a rollout's change under the operator's configuration, and beside the other rollouts.
type Change struct {
	kimv1.RolloutChange
	Builder shoot.Builder
	// Withheld is what pending differences leave out.
	Withheld []kimv1.WithheldChange

	// undone is the rollout that Undo names, or nil if that has been deleted.
	undone       *kimv1.RuntimeRollout
	undoneDigest string
}

// ChangeOf also takes all rollouts in the namespace.
func ChangeOf(subject *kimv1.RuntimeRollout, all []kimv1.RuntimeRollout, builder shoot.Builder) Change {
	c := Change{RolloutChange: subject.Spec.Change, Builder: builder}
	if c.PendingDifferences {
		c.Withheld = withheldBy(subject, all, builder.Config.MachineImage.DefaultName)
	}
	if i := slices.IndexFunc(all, func(r kimv1.RuntimeRollout) bool { return r.Name == c.Undo }); i >= 0 {
		c.undone, c.undoneDigest = &all[i], shoot.Hash(all[i].Spec.Change)
	}
	return c
}

// Validate finds what the CRD cannot.
func Validate(change kimv1.RolloutChange) error {
	_, err := shoot.ParseFields(change.Fields...)
	return errors.Join(inField("spec.change.fields", err), inField("spec.change.machineTypes", checkMapping(change.MachineTypes)))
}

// Problem says why no update can start for the change, or is nil.
func (c Change) Problem() error {
	if c.undone != nil && !c.undone.Finished() {
		return fmt.Errorf("the rollout %s is not over, and would go on making the change; abort it, and then resume this one", c.Undo)
	}
	return Validate(c.RolloutChange)
}

// Configuration is a digest of what the change depends on in the configuration.
func (c Change) Configuration() string {
	switch {
	case c.PendingDifferences:
		return c.Builder.Digest()
	case c.ImageVersion != "":
		return shoot.Hash(c.image())
	}
	return ""
}

// Apply asks the Runtime controller for the change, in the input's Runtime. An upgrade goes into the spec, so nothing else is applied with it.
func (c Change) Apply(in shoot.Input) {
	rt := in.Runtime
	if c.PendingDifferences {
		limits := kimv1.ForceLimits{Only: c.Fields}
		if len(c.Withheld) > 0 {
			limits = c.pendingUpdateOf(in).limits
		}
		requestForce(rt, limits)
		metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForceConfiguration, c.Builder.Digest())
		return
	}
	u := c.upgradeOf(rt, in.Live)
	u.writeTo(rt)
	if c.Undo != "" && !u.empty() {
		u.requestLowering(rt)
	}
}

// Plan returns what the Runtime controller would write once the change is applied.
func (c Change) Plan(in shoot.Input) (shoot.Plan, error) {
	before := in.Runtime
	in.Runtime = before.DeepCopy()
	c.Apply(in)
	in.Force = c.PendingDifferences || c.Undo != "" && in.Runtime.Requested(kimv1.AnnotationForce)
	if !equality.Semantic.DeepEqual(in.Runtime.Spec, before.Spec) {
		in.Runtime.Generation++
	} else if !in.Force {
		return shoot.Plan{}, errors.New("its spec needs no change; a rollout without a version applies what is pending")
	}
	plan, err := c.Builder.Plan(in)
	if err != nil {
		return plan, fmt.Errorf("its update would fail: %w", err)
	}
	return plan, nil
}

// Effect says what the change would do to a Shoot. It has few values, so that a fleet's fit in memory.
type Effect struct {
	// Behind says that the Shoot lacks a part of the change that its Runtime can bring.
	Behind bool
	// Pools are those that an upgrade has to change, and Kubernetes says whether it has to raise the control plane.
	Pools      []string
	Kubernetes bool
	// Machines are the images and the machine types that would change.
	Machines []kimv1.MachineChange
	// InAPool says that some pool has the upgrade already.
	InAPool bool
	// Left says why the Shoot does not get a part of the change, or is empty.
	Left string
	// Asked says that the Runtime already asks for what the Shoot lacks, or for some of it.
	Asked bool
	// EditsSpec says that to ask for it gives the Runtime a new generation.
	EditsSpec bool
	// Unreached says that the rollout which is to be undone has not come to this cluster.
	Unreached bool

	// Fields are those that would change, with * for the names of pools, Shoots and the like.
	Fields []string
	// Fails says that the change cannot be made.
	Fails bool
	// Problem says why Gardener would refuse it.
	Problem string
}

// Compare is the part of the effect that needs no builder. For an upgrade, that says how far the Shoot has come.
func (c Change) Compare(rt *kimv1.Runtime, live *gardener.Shoot) Effect {
	if c.PendingDifferences {
		return Effect{Asked: rt.Requested(kimv1.AnnotationForce)}
	}
	u := c.upgradeOf(rt, live)
	effect := Effect{Behind: !u.empty(), Kubernetes: u.kubernetes != "", Machines: u.machines(), InAPool: u.inAPool, Left: u.left, Asked: u.isAskedBy(rt), EditsSpec: true}
	for _, pool := range u.pools {
		effect.Pools = append(effect.Pools, pool.live.Name)
	}
	if c.Undo != "" {
		effect.Asked, effect.Unreached = rt.Requested(kimv1.AnnotationForce), !c.Concerns(rt, live)
	}
	if c.Undo != "" && effect.Behind {
		edited := &kimv1.Runtime{Spec: *rt.Spec.DeepCopy()}
		u.writeTo(edited)
		effect.EditsSpec = !equality.Semantic.DeepEqual(edited.Spec, rt.Spec)
	}
	return effect
}

var itemName = regexp.MustCompile(`\[[^]]*]`)

// An Assessment is the whole effect, with what the change would do to the live Shoot, or why it would fail.
type Assessment struct {
	Effect  Effect
	Changes []shoot.Change
	Err     error
}

// Assess takes a Runtime that cannot be compared with a Shoot as one that lacks the change.
func (c Change) Assess(in shoot.Input, profiles []gardener.CloudProfile, now time.Time) (a Assessment) {
	if in.Live == nil || in.Runtime.Spec.Unreadable != "" {
		return Assessment{Effect: Effect{Behind: true, Unreached: !c.Concerns(in.Runtime, in.Live)}}
	}
	a.Effect = c.Compare(in.Runtime, in.Live)
	var desired *gardener.Shoot
	if c.PendingDifferences {
		u := c.pendingUpdateOf(in)
		a.Changes, desired, a.Effect.Machines, a.Effect.Left = u.Differences, u.desired, machineChanges(in.Live, u.desired), u.left
		if u.Err != nil {
			a.Changes, a.Err = nil, fmt.Errorf("its update would fail: %w", u.Err)
		}
	} else if a.Effect.Behind {
		plan, err := c.Plan(in)
		a.Changes, desired, a.Err = plan.Changes, plan.Shoot, err
		// A new version of Kubernetes drops some fields. While another update is owed, it may be that one which changes them.
		if len(plan.Overrides) > 0 && in.Runtime.Settled() {
			return Assessment{Effect: Effect{Left: causeKept, InAPool: a.Effect.InAPool}}
		}
	}
	for _, change := range a.Changes {
		a.Effect.Fields = append(a.Effect.Fields, itemName.ReplaceAllString(change.Path, "[*]"))
	}
	slices.Sort(a.Effect.Fields)
	a.Effect.Fields, a.Effect.Fails = slices.Compact(a.Effect.Fields), a.Err != nil
	if len(a.Changes) > 0 && desired != nil {
		a.Effect.Problem = check(in.Live, desired, offers{profile: profileOf(in.Live, profiles), now: now})
	}
	a.Effect.Behind = a.Effect.Behind || a.Effect.Fails || len(a.Changes) > 0
	return a
}

// DryRun returns the patch with which to ask Gardener whether it would accept the change, or nil if the Shoot gets none.
func (c Change) DryRun(in shoot.Input) ([]byte, error) {
	plan, err := c.Plan(in)
	if err != nil || plan.Shoot == nil {
		return nil, err
	}
	// Gardener would miss an authentication ConfigMap that is only written together with the change.
	if server := plan.Shoot.Spec.Kubernetes.KubeAPIServer; in.Login == nil && plan.Login != nil && server != nil {
		server.StructuredAuthentication = nil
	}
	return shoot.Patch(in.Live, plan.Shoot), nil
}
