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

// Change is a rollout's change under the operator's configuration.
type Change struct {
	kimv1.RolloutChange
	Builder shoot.Builder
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

// Apply asks the Runtime controller for the change. An upgrade goes into the spec, so nothing else is applied with it.
func (c Change) Apply(rt *kimv1.Runtime, live *gardener.Shoot) {
	if !c.PendingDifferences {
		c.upgradeOf(rt, live).writeTo(rt, c.image())
		return
	}
	metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForce, "true")
	metav1.SetMetaDataAnnotation(&rt.ObjectMeta, kimv1.AnnotationForceConfiguration, c.Builder.Digest())
}

// Plan returns what the Runtime controller would write once the change is applied.
func (c Change) Plan(in shoot.Input) (shoot.Plan, error) {
	before := in.Runtime
	in.Runtime, in.Force = before.DeepCopy(), c.PendingDifferences
	if !c.PendingDifferences {
		c.Apply(in.Runtime, in.Live)
		if equality.Semantic.DeepEqual(in.Runtime.Spec, before.Spec) {
			return shoot.Plan{}, errors.New("its spec needs no change; a rollout without a version applies what is pending")
		}
		in.Runtime.Generation++
	}
	plan, err := c.Builder.Plan(in)
	if err != nil {
		return plan, fmt.Errorf("its update would fail: %w", err)
	}
	return plan, nil
}

// Preview returns what the change would do to a live Shoot.
func (c Change) Preview(in shoot.Input) ([]shoot.Change, error) {
	if c.PendingDifferences {
		review := c.Builder.Review(in)
		if review.Err != nil {
			return nil, fmt.Errorf("its update would fail: %w", review.Err)
		}
		return review.Differences, nil
	}
	if c.upgradeOf(in.Runtime, in.Live).empty() {
		return nil, nil
	}
	plan, err := c.Plan(in)
	return plan.Changes, err
}

// Effect says what the change would do to a Shoot. It has no values, so that a fleet's fit in memory.
type Effect struct {
	// Behind says that the Shoot lacks a part of the change that its Runtime can bring.
	Behind bool
	// Pools are those that an upgrade has to raise, and Kubernetes says whether it has to raise the control plane.
	Pools      []string
	Kubernetes bool
	// InAPool says that some pool has the upgrade already.
	InAPool bool
	// ForeignPools says that a pool which the Runtime does not have lacks the upgrade.
	ForeignPools bool
	// Asked says that the Runtime already asks for what the Shoot lacks, or for some of it.
	Asked bool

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
	effect := Effect{Behind: !u.empty(), Kubernetes: u.kubernetes != "", InAPool: c.isInAPool(live), ForeignPools: u.foreignPools, Asked: u.isAskedBy(rt)}
	for _, pool := range u.pools {
		effect.Pools = append(effect.Pools, pool.name)
	}
	return effect
}

var itemName = regexp.MustCompile(`\[[^]]*]`)

// An Assessment is the whole effect, with the results of Preview.
type Assessment struct {
	Effect  Effect
	Changes []shoot.Change
	Err     error
}

// Assess takes a Runtime that cannot be compared with a Shoot as one that lacks the change.
func (c Change) Assess(in shoot.Input, profiles []gardener.CloudProfile, now time.Time) Assessment {
	if in.Live == nil || in.Runtime.Spec.Unreadable != "" {
		return Assessment{Effect: Effect{Behind: true}}
	}
	effect := c.Compare(in.Runtime, in.Live)
	changes, err := c.Preview(in)
	for _, change := range changes {
		effect.Fields = append(effect.Fields, itemName.ReplaceAllString(change.Path, "[*]"))
	}
	slices.Sort(effect.Fields)
	effect.Fields, effect.Fails = slices.Compact(effect.Fields), err != nil
	if len(changes) > 0 {
		effect.Problem = c.check(in, profiles, now)
	}
	effect.Behind = effect.Behind || effect.Fails || len(changes) > 0
	return Assessment{Effect: effect, Changes: changes, Err: err}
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
