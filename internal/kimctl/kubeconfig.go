package kimctl

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) kubeconfigCommand() *cobra.Command {
	return a.onRuntime(&cobra.Command{
		Use:   "kubeconfig NAME",
		Short: "Print the admin kubeconfig of a Runtime's cluster",
	}, func(ctx context.Context, rt *kimv1.Runtime) error {
		secret, err := a.client.Facts.KubeconfigSecret(ctx, rt)
		if err != nil {
			return err
		}
		key := kimv1.KubeconfigSecret(rt.ID()).Key
		// One that was tampered with could make the user's kubectl run a program.
		if problem := (kubeconfig.Situation{Stored: kubeconfig.Inspect(secret, key), Now: time.Now()}).Unusable(); problem != "" {
			return fmt.Errorf("the kubeconfig of %s cannot be used: %s. See '%s describe %s'", rt.Name, problem, a.name, rt.Name)
		}
		for line := range strings.Lines(string(secret.Data[key])) {
			a.out.Line("%s", strings.TrimRight(line, "\r\n"))
		}
		return nil
	})
}

func (a *app) rotateCommand() *cobra.Command {
	r := &request{app: a}
	command := &cobra.Command{
		Use:   "rotate",
		Short: "Issue a new kubeconfig for a Runtime's cluster now, and with --revoke, end the old ones",
		Long: `Issue a new kubeconfig for a Runtime's cluster now. This does not end the old one: the command says how long that
stays valid. For a leaked kubeconfig, --revoke rotates the cluster's certificate authorities, which rolls all nodes.

Exit code: 0 rotated, 4 timed out, 1 any other error.`,
	}
	bindReason(command, &a.reason)
	revoke := command.Flags().Bool("revoke", false, "End all kubeconfigs by rotating the cluster's certificate authorities; waits 4h by default")
	return r.onMany(command, 2*time.Minute, func(ctx context.Context, names []string) error {
		if *revoke && len(names) != 1 {
			return errors.New("--revoke replaces all nodes of a cluster, so it takes one NAME")
		}
		chosen, err := r.chosen(ctx, names)
		if err != nil {
			return err
		}
		if *revoke {
			if !command.Flags().Changed("timeout") {
				r.timeout = revokeTimeout
			}
			return r.revoke(ctx, &chosen[0])
		}
		if len(names) == 0 {
			chosen = view.Where(chosen, (*kimv1.Runtime).Provisioned)
		}
		return r.rotateEach(ctx, chosen)
	})
}

// rotateEach goes on after a Runtime for which it has failed.
func (r *request) rotateEach(ctx context.Context, runtimes []kimv1.Runtime) error {
	if len(runtimes) == 0 {
		r.out.Line("Nothing to do: none of these Runtimes has a kubeconfig yet.")
	}
	var errs []error
	for i := 0; i < len(runtimes) && ctx.Err() == nil; i++ {
		if err := r.rotate(ctx, &runtimes[i]); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", runtimes[i].Name, err))
		}
	}
	return errors.Join(errs...)
}

func (r *request) rotate(ctx context.Context, rt *kimv1.Runtime) error {
	plan := r.client.PlanRotation(ctx, rt)
	if r.dryRun {
		r.out.Line("The operator would issue a new kubeconfig for %s, and the old one would stay valid.", rt.Name)
	}
	if applied, err := r.apply(ctx, plan, false); !applied {
		return err
	}
	r.out.Line("Asked for a new kubeconfig for %s.", rt.Name)
	if r.wait {
		if err := r.awaitRotation(ctx, plan, r.timeout); err != nil {
			return err
		}
		r.out.Line("The Secret %s holds it now.", kimv1.KubeconfigSecret(rt.ID()).Name)
	}
	revoke := "Only a rotation of the cluster's certificate authorities ends it sooner: " + r.quoted(view.Revoke.On(rt.Name)) + "."
	switch now, expires := time.Now(), plan.Old.Expires; {
	case plan.OldErr != nil:
		r.out.Line("The old certificate stays valid until it expires; its date is not known (%s).\n%s", plan.OldErr, revoke)
	case expires.After(now):
		r.out.Line("The old certificate stays valid for another %s, until %s.\n%s", view.Span(now, expires), expires.UTC().Format(time.RFC3339), revoke)
	}
	return nil
}

func (a *app) awaitRotation(ctx context.Context, plan *action.Rotation, timeout time.Duration) error {
	shown := ""
	err := a.client.Poll(ctx, timeout, func(ctx context.Context) (bool, error) {
		done, trouble, err := plan.Done(ctx)
		if trouble != "" && trouble != shown {
			shown = trouble
			a.out.Line("The operator keeps trying after: %s", shown)
		}
		return done, err
	})
	if errors.Is(err, action.ErrTimeout) {
		return &exit{code: exitTimeout, message: fmt.Sprintf("no new kubeconfig after %s; the request and the old kubeconfig stay in place", timeout)}
	}
	return err
}
