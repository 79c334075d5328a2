package kimctl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/action"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

const (
	// defaultTimeout is as long as KEB waits.
	defaultTimeout = time.Hour
	waitCodes      = "Exit code: 0 Ready, 2 Failed, 3 gone, 4 timed out, 1 any other error."
)

func (a *app) waitCommand() *cobra.Command {
	var timeout time.Duration
	command := a.onRuntime(&cobra.Command{
		Use:   "wait NAME",
		Short: "Follow a Runtime until it is Ready, Failed or gone",
		Long:  "Follow a Runtime until it is Ready, Failed or gone. A result for an older generation does not count.\n\n" + waitCodes,
	}, func(ctx context.Context, rt *kimv1.Runtime) error {
		return a.follow(ctx, rt, timeout, (*kimv1.Runtime).Concluded)
	})
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		// A deletion may be over before the wait begins.
		err := run(command, args)
		if facts.IsUnknownName(err) {
			return &exit{code: exitGone, message: err.Error()}
		}
		return err
	}
	bindTimeout(command, &timeout, defaultTimeout)
	return command
}

func bindTimeout(command *cobra.Command, timeout *time.Duration, fallback time.Duration) {
	command.Flags().DurationVar(timeout, "timeout", fallback, "How long to wait for the result; 0 is without end")
}

// follow prints each change until the Runtime is as wanted, and turns its state into an exit code.
func (a *app) follow(ctx context.Context, rt *kimv1.Runtime, timeout time.Duration, done func(*kimv1.Runtime) bool) error {
	name, shown := rt.Name, ""
	err := a.client.Poll(ctx, timeout, func(ctx context.Context) (bool, error) {
		latest, err := a.client.Facts.Latest(ctx, rt)
		if err != nil {
			return false, err
		}
		rt = latest
		if rt == nil {
			return true, nil
		}
		over, news := done(rt), view.ProgressOf(rt)
		// A result that is about to be replaced would only mislead.
		outdated := !over && (rt.Status.State == kimv1.StateReady || rt.Status.State == kimv1.StateFailed)
		if news != shown && !outdated {
			a.out.Line("%s  %s  %s", term.Faint.Of(time.Now().Format(time.TimeOnly)), paintState(view.StateOf(rt)), news)
			shown = news
		}
		return over, nil
	})
	switch {
	case errors.Is(err, action.ErrTimeout):
		return &exit{code: exitTimeout, message: fmt.Sprintf("no result after %s; the request stays in place. See '%s describe %s'", timeout, a.name, name)}
	case err != nil:
		return err
	case rt == nil:
		a.out.Line("%s is gone.", name)
		return &exit{code: exitGone}
	case rt.Status.State == kimv1.StateFailed:
		a.out.Line("Next: %s", view.NextFor(rt, time.Now()).Spell(a.quoted))
		return &exit{code: exitFailed}
	}
	return nil
}
