package shoot

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// Plan is what has to be written for a Runtime.
type Plan struct {
	// Shoot is the Shoot as it should be after the write, or nil when there is nothing to write.
	Shoot *gardener.Shoot
	// Login is the authentication ConfigMap to write before the Shoot, or nil.
	Login *corev1.ConfigMap
	// Changes are what the writes do to a live Shoot and its ConfigMap, without our own bookkeeping.
	Changes []Change
	// Overrides names the kept fields among them.
	Overrides []string
	// Reload is set when only inputs from outside the Runtime have changed.
	Reload bool
	// Operates is set when the Runtime has to wait for an operation on a live Shoot.
	Operates bool
	// OnlyGeneration is set when the write would only record the Runtime's generation. Nobody has to wait for that.
	OnlyGeneration bool
}

// Plan applies the parts whose inputs have changed, or all of them for a new Shoot and when forced.
func (b Builder) Plan(in Input) (Plan, error) {
	var (
		limit limits
		err   error
	)
	forced := in.Force && in.Live != nil
	if forced {
		limit, err = requestedLimits(in.Runtime)
	}
	if err != nil {
		return Plan{}, err
	}
	// With limits, this run makes only what the Runtime's edits ask for, and the forced one follows.
	run := b.start(in, in.Live == nil || forced && limit.none())
	next := run.record()
	if err := cmp.Or(run.oversized, next.CheckSize()); err != nil {
		return Plan{}, err
	}
	plan := Plan{Reload: !run.all && !forced && next.Generation == in.Applied.Generation && next.samePools(in.Applied)}
	for _, p := range parts {
		due := run.due(p, next)
		plan.Reload = plan.Reload && (!due || p.reload)
		if due || p.dueAnyway != nil && p.dueAnyway(run) {
			if err := p.apply(run); err != nil {
				return Plan{}, err
			}
		}
	}

	if !forced {
		limit.only = in.Needed
	}
	if !run.all && !limit.none() {
		limited, err := b.force(in, run.shoot, limit)
		if err != nil {
			return Plan{}, err
		}
		run.shoot = limited.shoot
	}

	plan.Login, next.Login, err = run.planLogin(run.due(login, next) || forced && limit.allow(mainLoginField))
	if err != nil {
		return Plan{}, err
	}
	// A garden that was restored from a backup has an older count than the Runtime.
	succeeded := in.Checkpoint().Operation
	nextOperation := max(next.Operation, succeeded) + 1
	if run.creating() {
		next.Operation = nextOperation
		plan.Shoot = run.stamp(next)
		return plan, nil
	}

	if run.due(purpose, next) && run.spec.Purpose != gardener.ShootPurposeProduction && Production(in) {
		next.WasProduction = true
	}
	plan.Changes = Diff(in.Live, run.shoot)
	if err := checkSlimmed(in.Live, run.shoot, plan.Changes); err != nil {
		return Plan{}, err
	}
	if len(plan.Changes) > 0 {
		plan.Overrides = overridden(in.Runtime, in.Live, run.shoot)
	}
	operates := slices.ContainsFunc(plan.Changes, func(c Change) bool { return strings.HasPrefix(c.Path, "spec.") })
	newLogin := next.Login != in.Applied.Login
	again := Failed(in.Live) && in.Force
	// A failure belongs to the generation that met it. A new generation gets an attempt of its own,
	// or, if we inherited the failure with a working cluster, stops waiting for it.
	if Failed(in.Live) && in.Awaited() && next.Generation > in.Applied.Generation {
		if in.Applied.Retries == notOurs && Built(in.Live) {
			next.Operation = succeeded
		} else {
			again = again || !RetriedByGardener(in.Live)
		}
	}
	plan.Reload = plan.Reload && !newLogin
	if (operates || newLogin || again) && !plan.Reload {
		next.Operation, next.Retries, plan.Operates = nextOperation, 0, true
		// On a Shoot that confines rollouts to its maintenance window, a changed spec starts nothing, and KEB cannot wait that long.
		if !operates || confined(in.Live) {
			requestOperation(run.shoot)
		}
	}
	if plan.Login != nil {
		plan.Changes = append(plan.Changes, loginChange(in.Login, plan.Login))
	}
	if len(plan.Changes) > 0 || !next.equal(in.Applied) {
		plan.Shoot = run.stamp(next)
		next.Generation = in.Applied.Generation
		plan.OnlyGeneration = len(plan.Changes) == 0 && next.equal(in.Applied)
	}
	return plan, nil
}

func (b *build) due(p part, next Record) bool {
	return b.all || p.inputs != nil && (b.Applied.Unknown || next.Parts[p.name] != b.Applied.Parts[p.name])
}

// stamp writes our bookkeeping onto the Shoot, so that it is stored with the change or not at all.
func (b *build) stamp(next Record) *gardener.Shoot {
	meta := &b.shoot.ObjectMeta
	metav1.SetMetaDataAnnotation(meta, kimv1.AnnotationShootRuntimeID, b.Runtime.ID())
	metav1.SetMetaDataAnnotation(meta, kimv1.AnnotationShootGeneration, strconv.FormatInt(next.Generation, 10))
	metav1.SetMetaDataAnnotation(meta, kimv1.AnnotationShootApplied, next.String())
	return b.shoot
}

// Stamp returns the live Shoot with what it was last given recorded on it, which starts no operation.
func (b Builder) Stamp(in Input) *gardener.Shoot {
	return b.start(in, false).stamp(in.Applied)
}

// Retry returns the failed Shoot with a request to try again, counted in our record.
func (b Builder) Retry(in Input) *gardener.Shoot {
	run := b.start(in, false)
	next := in.Applied
	next.Retries++
	requestOperation(run.shoot)
	return run.stamp(next)
}

// RetryAnew is Retry for a person's request, and a plain reconcile if the Shoot has not failed. The Runtime waits for the result, and the count of retries starts again.
func (b Builder) RetryAnew(in Input) *gardener.Shoot {
	run := b.start(in, false)
	next := in.Applied
	next.Operation, next.Retries = max(next.Operation, in.Checkpoint().Operation)+1, 0
	requestOperation(run.shoot)
	return run.stamp(next)
}

// Adopt returns the Shoot marked as this Runtime's, with its spec as it is. A record that may be
// of another runtime ID says nothing about this Runtime, so we then assume that the current spec was applied.
func (b Builder) Adopt(in Input) *gardener.Shoot {
	run := b.start(in, false)
	earlier, _ := parseRecord(in.Live.Annotations[kimv1.AnnotationShootApplied])
	if RuntimeID(in.Live) != in.Runtime.ID() && !WrittenFor(in.Live, in.Runtime) {
		in.Live = in.Live.DeepCopy()
		delete(in.Live.Annotations, kimv1.AnnotationShootApplied)
		metav1.SetMetaDataAnnotation(&in.Live.ObjectMeta, kimv1.AnnotationShootGeneration, strconv.FormatInt(in.Runtime.Generation, 10))
	}
	record, _ := b.LastApplied(in)
	record.WasProduction = record.WasProduction || earlier.WasProduction
	return run.stamp(record)
}

// union returns the entries of both maps, or nil. The second map wins.
func union[V any](first, second map[string]V) map[string]V {
	if len(second) == 0 {
		return first
	}
	both := make(map[string]V, len(first)+len(second))
	maps.Copy(both, first)
	maps.Copy(both, second)
	return both
}
