package kimctl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/runtimecopy"
)

// A side is what counts where a Runtime and the garden's copy of it differ.
type side string

const sideCopy, sideRuntime side = "copy", "runtime"

func (s *side) String() string { return string(*s) }
func (s *side) Type() string   { return "side" }

func (s *side) Set(value string) error {
	*s = side(value)
	if *s != sideCopy && *s != sideRuntime {
		return errors.New("want copy or runtime")
	}
	return nil
}

// A recoverRequest brings KCP in line with the garden's copies, after a restore or the loss of KCP.
type recoverRequest struct {
	request
	take  side
	kymas kymaCheck
}

func (a *app) recoverCommand() *cobra.Command {
	r := &recoverRequest{request: request{app: a}}
	command := r.onMany(&cobra.Command{
		Use:   "recover",
		Short: "Create missing Runtimes from the garden's copies, and bring restored ones forward",
		Long: `Create missing Runtimes from the copies that the garden keeps, and bring forward those that the operator holds
because they may be older than their clusters. That starts no operation in Gardener.

Where the copy may be the older of the two, the command takes no side unless --take names one. With --take=runtime,
the Runtime is applied as it is, which can delete pools and take access away. The command shows the differences
and asks first. If it is interrupted, run it again.

Exit code: 0 recovered, 2 a recovered Runtime is Failed, 4 timed out, 1 any other error, or a Runtime was left out.`,
	}, defaultTimeout, r.run)
	command.Flags().Var(&r.take, "take", "The side that counts: copy or runtime (default: the copy, if it is known to be the newer)")
	command.Flags().VarP(&a.format, "output", "o", "yaml or json prints the Runtimes as they would be, and changes nothing")
	r.kymas.bind(command)
	return command
}

func (r *recoverRequest) run(ctx context.Context, names []string) error {
	plan, err := r.plan(ctx, names)
	if err != nil {
		return err
	}
	if r.format == formatJSON || r.format == formatYAML {
		plan.left.print(r.err, yellow.of("Left out"), true)
		list := kimv1.RuntimeList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, Items: plan.manifests()}
		return errors.Join(r.out.data(r.format, list), plan.errLeftOut())
	}
	if err := r.show(ctx, plan); err != nil {
		return err
	}
	if len(plan.recoveries) == 0 {
		return plan.errLeftOut()
	}
	if ok, err := r.proceed(ctx, true); !ok {
		return errors.Join(err, plan.errLeftOut())
	}

	byName := map[string]recovery{}
	for _, one := range plan.recoveries {
		byName[one.next.Name] = one
	}
	targets := plan.runtimes()
	if err := forEach(targets, func(rt *kimv1.Runtime) error { return r.write(ctx, byName[rt.Name].held, rt) }); err != nil {
		return fmt.Errorf("%w\nThe others are recovered. Run the command again for the rest; -o yaml prints a Runtime that has to be corrected by hand", err)
	}
	r.out.line("%s written.", count(len(targets), "Runtime"))
	var stillHeld []string
	err = r.await(ctx, targets, func(rt *kimv1.Runtime) bool {
		if _, unseen := rt.Annotations[kimv1.AnnotationAccept]; unseen && rt.Status.State != kimv1.StateFailed || !current(rt) {
			return false
		}
		if isOutdated(rt) {
			stillHeld = append(stillHeld, rt.Name)
		}
		return atRest(rt) || isOutdated(rt)
	})
	if err == nil && len(stillHeld) > 0 {
		err = fmt.Errorf("the operator still holds %s, where the Runtime or its copy has changed since it was shown; run the command again", someOf(stillHeld, true))
	}
	return errors.Join(err, plan.errLeftOut())
}

// atRest tells whether the operator has done all that it will for a Runtime without a person.
func atRest(rt *kimv1.Runtime) bool {
	return settled(rt) || isDeleted(rt) || current(rt) && slices.Contains([]string{kimv1.ReasonSuspended, kimv1.ReasonHibernated, kimv1.ReasonAccessNotRevoked}, rt.Summary().Reason)
}

// write is one request for a missing or a living Runtime, so an interruption leaves none half done. It leaves the result in next.
func (r *recoverRequest) write(ctx context.Context, held, next *kimv1.Runtime) error {
	if held == nil {
		return r.kcp.Create(ctx, next)
	}
	wanted := next.DeepCopy()
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		latest, err := r.reread(ctx, held)
		if err != nil {
			return err
		}
		if latest == nil || isDeleted(latest) != isDeleted(held) || !equality.Semantic.DeepEqual(runtimecopy.ContentOf(latest), runtimecopy.ContentOf(held)) {
			return errChangedSinceShown
		}
		if isDeleted(held) {
			return r.replace(ctx, latest, next)
		}
		*next = *latest
		if r.take == sideRuntime {
			return kube.EditMeta(ctx, r.kcp, next, func() { next.Annotations = wanted.Annotations })
		}
		next.Labels, next.Annotations, next.Spec = wanted.Labels, wanted.Annotations, wanted.Spec
		return r.kcp.Update(ctx, next)
	})
}

// replace is the way out for a Runtime that was written with a wrong immutable field. After an interruption, it is merely missing.
func (r *recoverRequest) replace(ctx context.Context, deleted, next *kimv1.Runtime) error {
	if objection := rescueObjection(deleted); objection != "" {
		return errors.New("it " + objection)
	}
	if err := client.IgnoreAlreadyExists(r.kcp.Create(ctx, next.DeepCopy(), client.DryRunAll)); err != nil {
		return err
	}
	if err := r.removeFinalizer(ctx, deleted); err != nil {
		return err
	}
	return r.kcp.Create(ctx, next)
}
