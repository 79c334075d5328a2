package shoot

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// limits say what a forced update leaves out: the kept fields, and what a rollout has asked it to.
type limits struct {
	only, except Fields
	lower        []kimv1.MachineChange
}

func limitsOf(rt *kimv1.Runtime, asked kimv1.ForceLimits) (limits, error) {
	kept, err := Kept(rt)
	if err != nil {
		return limits{}, err
	}
	only, onlyErr := ParseFields(asked.Only...)
	except, exceptErr := ParseFields(asked.Except...)
	if err := errors.Join(onlyErr, exceptErr); err != nil {
		return limits{}, invalid(kimv1.AnnotationForceLimits, "%v", err)
	}
	return limits{only: only, except: slices.Concat(kept, except), lower: asked.Lower}, nil
}

// requestedLimits are those of the forced update that a Runtime asks for.
func requestedLimits(rt *kimv1.Runtime) (limits, error) {
	var asked kimv1.ForceLimits
	if text, set := rt.Annotations[kimv1.AnnotationForceLimits]; set {
		if err := json.Unmarshal([]byte(text), &asked); err != nil {
			return limits{}, invalid(kimv1.AnnotationForceLimits, "%v", err)
		}
	}
	return limitsOf(rt, asked)
}

func (l limits) none() bool {
	return len(l.only)+len(l.except)+len(l.lower) == 0
}

func (l limits) allow(fields Fields) bool {
	return (len(l.only) == 0 || l.only.Overlap(fields)) && !l.except.Overlap(fields)
}

var mainLoginField, sharedTenantField, machineField = fieldsNamed(loginPath), fieldsNamed(sharedTenantPath), fieldsNamed("spec.provider.workers[*].machine")

// ForcesSharedTenant tells whether the forced update that a Runtime asks for brings the configured shared login tenant.
func ForcesSharedTenant(rt *kimv1.Runtime) bool {
	l, err := requestedLimits(rt)
	return err == nil && l.allow(sharedTenantField)
}

// force applies the parts to a copy of the live Shoot, and then takes from the unforced Shoot what the limits leave out. So a kept field
// still gets what an edit of the Runtime asks for. The result is good for a review even if a part has failed.
func (b Builder) force(in Input, unforced *gardener.Shoot, l limits) (run *build, err error) {
	run = b.start(in, true)
	run.lower = l.lower
	// To put an image back must not fail for a fault in another part.
	onlyMachines := len(l.only) > 0 && !slices.ContainsFunc(l.only, func(f Field) bool { return len(f) < len(machineField[0]) || !f.overlaps(machineField[0]) })
	for _, p := range parts {
		switch {
		case onlyMachines && p.name != PartWorkers:
		case p.name == kubernetesVersion.name && !l.allow(KubernetesVersionField):
			// Other parts go by the version.
			run.shoot.Spec.Kubernetes.Version = unforced.Spec.Kubernetes.Version
			if unforced.Spec.Kubernetes.Version != in.Live.Spec.Kubernetes.Version {
				run.dropRemovedFields()
			}
		default:
			err = cmp.Or(err, p.apply(run))
		}
	}
	return run, cmp.Or(err, run.applyLimits(unforced, l))
}

func (b *build) applyLimits(unforced *gardener.Shoot, l limits) error {
	if len(l.only) > 0 {
		narrowed, err := withFieldsOf(unforced, b.shoot, l.only, false)
		if err != nil {
			return err
		}
		b.shoot = narrowed
		if narrowed.Spec.Kubernetes.Version != unforced.Spec.Kubernetes.Version {
			b.dropRemovedFields()
		}
	}
	if len(l.except) > 0 {
		spared, err := withFieldsOf(b.shoot, unforced, l.except, true)
		if err != nil {
			return err
		}
		b.shoot = spared
	}
	// One of a pool's two bounds may be left out, and the other not fit it.
	for i, pool := range b.shoot.Spec.Provider.Workers {
		if !l.none() && pool.Minimum > pool.Maximum && PoolOf(unforced, pool.Name) != nil {
			before := PoolOf(unforced, pool.Name)
			b.shoot.Spec.Provider.Workers[i].Minimum, b.shoot.Spec.Provider.Workers[i].Maximum = before.Minimum, before.Maximum
		}
	}
	return nil
}

// Review is how a Shoot compares with everything that the Runtime and the configuration ask for.
type Review struct {
	// Differences are what a forced update would change.
	Differences []Change
	// Notes list what the spec asks for in vain.
	Notes []Note
	Kept  KeptState
	// Err is why a forced update would fail.
	Err error
}

// Review applies every part to a copy of the live Shoot and reports the result. A kept field is no difference.
func (b Builder) Review(in Input) Review {
	review, _ := b.ReviewWithin(in, kimv1.ForceLimits{})
	return review
}

// ReviewWithin is Review for a forced update with limits. It also returns the Shoot as that would leave it.
func (b Builder) ReviewWithin(in Input, asked kimv1.ForceLimits) (Review, *gardener.Shoot) {
	var (
		l         limits
		limitsErr error
	)
	if in.Live != nil {
		l, limitsErr = limitsOf(in.Runtime, asked)
	}
	run, err := b.force(in, in.Live, l)
	review := Review{Notes: run.notes, Kept: KeptStateOf(in.Runtime), Err: cmp.Or(limitsErr, err)}
	if run.creating() {
		return review, run.shoot
	}
	review.Differences = Diff(in.Live, run.shoot)
	configMap, _, err := run.planLogin(l.allow(mainLoginField))
	review.Err = cmp.Or(review.Err, err)
	if configMap != nil {
		review.Differences = append(review.Differences, loginChange(in.Login, configMap))
	}
	if l.allow(sharedTenantField) {
		review.Differences = append(review.Differences, b.sharedTenantChanges(in)...)
	}
	return review, run.shoot
}
