package action

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/answer"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/shoot"
)

// dryRunsPerSecond is what Gardener's admission keeps up with. maxUnanswered dry runs in a row end the questions.
const dryRunsPerSecond, maxUnanswered = 5, 10

// DryRunsTake is about how long AskGardener needs for a sample of some size.
func (r *Rollout) DryRunsTake(sample int) time.Duration {
	return time.Duration(min(len(r.starting), cmp.Or(sample, len(r.starting)))) * time.Second / dryRunsPerSecond
}

// sampled puts first one Shoot of each kind, by region, version and machine types, then a second of each, and so on.
func (r *Rollout) sampled() []shoot.Input {
	seen, rank := map[string]int{}, map[string]int{}
	for _, in := range r.starting {
		kind := shoot.CloudProfileOf(in.Live) + " " + in.Live.Spec.Region + " " + in.Live.Spec.Kubernetes.Version
		for _, pool := range in.Live.Spec.Provider.Workers {
			kind += " " + pool.Machine.Type
		}
		rank[in.Runtime.Name] = seen[kind]
		seen[kind]++
	}
	return slices.SortedStableFunc(slices.Values(r.starting), func(a, b shoot.Input) int { return rank[a.Runtime.Name] - rank[b.Runtime.Name] })
}

// AskGardener sends the patches of so many Shoots, or of all for 0, as server-side dry runs. The operator asks about each before it starts the update.
func (r *Rollout) AskGardener(ctx context.Context, sample int) error {
	limiter, unanswered := rate.NewLimiter(dryRunsPerSecond, dryRunsPerSecond), 0
	for i, in := range r.sampled() {
		if sample > 0 && i >= sample {
			r.Preview.NotSampled++
			continue
		}
		if unanswered == maxUnanswered {
			r.Preview.Unchecked.Add("Gardener was not asked, after so many errors", in.Runtime)
			continue
		}
		if err := limiter.Wait(ctx); err != nil {
			return err
		}
		err := r.tryChange(ctx, in)
		switch {
		case err == nil:
			unanswered = 0
		case answer.Classify(err) == answer.Invalid && r.change.Undo != "" && in.Runtime.Status.State == kimv1.StateFailed:
			unanswered = 0
			r.Preview.Skipped.Add(rollout.CauseOwnUpdate+answer.WithoutName(err, in.Live.Name), in.Runtime)
		case answer.Classify(err) == answer.Invalid:
			unanswered = 0
			r.Refusals.Add("Gardener refuses the change: "+answer.WithoutName(err, in.Live.Name), in.Runtime)
		default:
			unanswered++
			r.Preview.Unchecked.Add("whether Gardener accepts the change: "+answer.WithoutName(err, in.Live.Name), in.Runtime)
		}
	}
	return nil
}

// tryChange reads a Shoot again that has changed since the fleet was listed, which may be minutes ago.
func (r *Rollout) tryChange(ctx context.Context, in shoot.Input) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		patch, err := r.change.DryRun(in)
		if err != nil || patch == nil {
			return err
		}
		err = r.project.Patch(ctx, in.Live.DeepCopy(), client.RawPatch(types.JSONPatchType, patch))
		if !apierrors.IsConflict(err) {
			return err
		}
		latest := &gardener.Shoot{}
		if err := r.project.Get(ctx, client.ObjectKeyFromObject(in.Live), latest); err != nil {
			return err
		}
		shoot.Slim(latest)
		in.Live = latest
		return err
	})
}

// Apply creates the RuntimeRollout, unless it is running already.
func (r *Rollout) Apply(ctx context.Context) error {
	if r.Running != nil {
		return nil
	}
	wanted := r.options.Wanted
	if r.options.TypedSpec == nil {
		wanted.Name = cmp.Or(wanted.Name, earlierName(wanted.Spec.Change, r.reachedByAnEarlierRun(), r.all))
		wanted.Labels = map[string]string{labelCreatedBy: createdBy}
	}
	if wanted.Name == "" {
		wanted.GenerateName = DefaultName(wanted.Spec.Change) + "-"
	}
	if err := r.c.submit(ctx, wanted, r.options.TypedSpec); err != nil {
		return fmt.Errorf("creating the RuntimeRollout: %w", err)
	}
	return nil
}

// reachedByAnEarlierRun are the Runtimes that the same command may have picked before. One that its change has
// broken no longer matches a filter such as --state Ready, so that is the whole fleet.
func (r *Rollout) reachedByAnEarlierRun() []kimv1.Runtime {
	if r.options.Filtered {
		return r.options.Fleet.Runtimes
	}
	return r.options.Runtimes
}

// AdmitRollout has KCP validate a rollout from a file.
func (c *Client) AdmitRollout(ctx context.Context, wanted *kimv1.RuntimeRollout, typedSpec json.RawMessage) error {
	return client.IgnoreAlreadyExists(c.submit(ctx, wanted.DeepCopy(), typedSpec, client.DryRunAll))
}

// submit keeps a file's spelling, such as 1h for 1h0m0s. KCP would otherwise refuse a later apply of the file as a change.
func (c *Client) submit(ctx context.Context, wanted *kimv1.RuntimeRollout, typedSpec json.RawMessage, options ...client.CreateOption) error {
	if typedSpec == nil {
		return c.KCP.Create(ctx, wanted, options...)
	}
	text, err := json.Marshal(struct {
		*kimv1.RuntimeRollout
		Spec json.RawMessage `json:"spec"`
	}{wanted, typedSpec})
	object := &unstructured.Unstructured{}
	if err := cmp.Or(err, object.UnmarshalJSON(text)); err != nil {
		return err
	}
	if err := c.KCP.Create(ctx, object, options...); err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, wanted)
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// DefaultName is that of a rollout for which nobody has chosen one.
func DefaultName(change kimv1.RolloutChange) string {
	name := "pending-differences"
	switch {
	case change.KubernetesVersion != "":
		name = "kubernetes-" + change.KubernetesVersion
	case change.PoolKubernetesVersion != "":
		name = "pool-kubernetes-" + change.PoolKubernetesVersion
	case change.ImageVersion != "":
		name = "image-" + change.ImageVersion
	case len(change.MachineTypes) > 0:
		name = "machine-types"
	case change.Undo != "":
		name = "undo-" + change.Undo
	}
	const room = 57 // For the suffix that KCP adds.
	return strings.TrimSuffix(notInNames.ReplaceAllString(strings.ToLower(name[:min(len(name), room)]), "-"), "-")
}
