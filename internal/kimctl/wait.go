package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

const (
	pollInterval = 500 * time.Millisecond
	// defaultTimeout is as long as KEB waits.
	defaultTimeout = time.Hour
	waitCodes      = "Exit code: 0 Ready, 2 Failed, 3 gone, 4 timed out, 1 any other error."
)

func (a *app) waitCommand() *cobra.Command {
	var timeout time.Duration
	command := a.onRuntime(&cobra.Command{
		Use:   "wait NAME",
		Short: "Follow a Runtime until it is Ready, Failed or gone",
		Long:  "Follow a Runtime until it is Ready, Failed or gone. A verdict on an older generation does not count.\n\n" + waitCodes,
	}, func(ctx context.Context, rt *kimv1.Runtime) error {
		return a.follow(ctx, rt, timeout, settled)
	})
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		// A deletion may be over before the wait begins.
		err := run(command, args)
		if unknown, ok := errors.AsType[*unknownName](err); ok {
			return &exit{code: exitGone, message: unknown.Error()}
		}
		return err
	}
	bindTimeout(command, &timeout, defaultTimeout)
	return command
}

func bindTimeout(command *cobra.Command, timeout *time.Duration, fallback time.Duration) {
	command.Flags().DurationVar(timeout, "timeout", fallback, "How long to wait for the result; 0 is without end")
}

// current tells whether the status is about the spec as it is. The old operator's status does not say.
func current(rt *kimv1.Runtime) bool {
	return rt.Status.State != "" && (rt.Status.ObservedGeneration == rt.Generation || rt.Status.ObservedGeneration == 0)
}

// settled tells whether the operator has given its verdict on all that was asked. The force annotation
// goes once the status shows its result, but stays on a Runtime whose update cannot be written.
func settled(rt *kimv1.Runtime) bool {
	return current(rt) && rt.DeletionTimestamp == nil &&
		(rt.Status.State == kimv1.StateFailed || rt.Status.State == kimv1.StateReady && !rt.Requested(kimv1.AnnotationForce))
}

// follow prints each change until the Runtime is as wanted, and turns its state into an exit code.
func (a *app) follow(ctx context.Context, rt *kimv1.Runtime, timeout time.Duration, done func(*kimv1.Runtime) bool) error {
	name, shown := rt.Name, ""
	err := a.poll(ctx, timeout, func(ctx context.Context) (bool, error) {
		latest, err := a.reread(ctx, rt)
		if err != nil {
			return false, err
		}
		rt = latest
		if rt == nil {
			return true, nil
		}
		over, news := done(rt), progressOf(rt)
		// A verdict that is about to be replaced would only mislead.
		outdated := !over && (rt.Status.State == kimv1.StateReady || rt.Status.State == kimv1.StateFailed)
		if news != shown && !outdated {
			a.out.line("%s  %s  %s", faint.of(time.Now().Format(time.TimeOnly)), paintState(stateOf(rt)), news)
			shown = news
		}
		return over, nil
	})
	switch {
	case errors.Is(err, errTimeout):
		return &exit{code: exitTimeout, message: fmt.Sprintf("no result after %s; the request stays in place. See '%s describe %s'", timeout, a.name, name)}
	case err != nil:
		return err
	case rt == nil:
		a.out.line("%s is gone.", name)
		return &exit{code: exitGone}
	case rt.Status.State == kimv1.StateFailed:
		a.out.line("Next: %s", nextAction(rt, a.name))
		return &exit{code: exitFailed}
	}
	return nil
}

// reread is nil when the Runtime is gone, even if another has taken its name.
func (a *app) reread(ctx context.Context, rt *kimv1.Runtime) (*kimv1.Runtime, error) {
	latest, err := kube.Find[kimv1.Runtime](ctx, a.kcp, rt.Namespace, rt.Name)
	if latest != nil && latest.UID != rt.UID {
		return nil, nil
	}
	return latest, err
}

// stateOf calls a Runtime that no operator has seen yet Pending.
func stateOf(rt *kimv1.Runtime) kimv1.State {
	return cmp.Or(rt.Status.State, kimv1.StatePending)
}

func progressOf(rt *kimv1.Runtime) string {
	verdict := rt.Summary()
	if verdict.Reason == "" {
		return "The operator has not seen the Runtime yet"
	}
	text := verdict.Reason + ": " + verdict.Message
	if last := rt.Status.ShootLastOperation; last != nil && last.State == "Processing" && rt.Status.State != kimv1.StateReady {
		text += fmt.Sprintf(" (%d%%)", last.Progress)
	}
	return text
}

var errTimeout = errors.New("timed out")

// poll outlasts a KCP that is away for a while, since what it waits for goes on regardless.
func (a *app) poll(ctx context.Context, timeout time.Duration, check wait.ConditionWithContextFunc) error {
	limited := ctx
	if timeout != 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	warned := false
	err := wait.PollUntilContextCancel(limited, pollInterval, true, func(ctx context.Context) (bool, error) {
		done, err := check(ctx)
		if apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) {
			return false, err
		}
		if err != nil && !warned && ctx.Err() == nil {
			a.err.line("warning: %s; trying again", err)
		}
		warned = err != nil
		return done && err == nil, nil
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return errTimeout
	}
	return err
}
