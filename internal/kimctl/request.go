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
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

// A request holds the flags of a command that says what it will do, asks if that cannot be undone, acts, and waits.
type request struct {
	*app
	waiting
	all, yes, dryRun bool
	// why is for a command that makes an exception.
	why action.Why
}

// waiting holds the flags of a command that asks for something.
type waiting struct {
	wait    bool
	timeout time.Duration
}

func (w *waiting) bind(command *cobra.Command, timeout time.Duration) *cobra.Command {
	command.Flags().BoolVar(&w.wait, "wait", true, "Wait for the result")
	bindTimeout(command, &w.timeout, timeout)
	return command
}

func (r *request) bind(command *cobra.Command, timeout time.Duration) *cobra.Command {
	return r.waiting.bind(r.bindQuestion(command), timeout)
}

func (r *request) bindQuestion(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVarP(&r.yes, "yes", "y", false, "Do not ask for confirmation")
	command.Flags().BoolVar(&r.dryRun, "dry-run", false, "Say what would be done, and stop")
	return command
}

// onMany completes a command that acts on chosen Runtimes, and waits for the result.
func (r *request) onMany(command *cobra.Command, timeout time.Duration, run func(ctx context.Context, names []string) error) *cobra.Command {
	return r.bind(r.bindChoice(command, run), timeout)
}

// bindChoice has a command take NAMEs, --all, a selector or filters.
func (r *request) bindChoice(command *cobra.Command, run func(ctx context.Context, names []string) error) *cobra.Command {
	command.Use += " [NAME... | --all | -l SELECTOR | FILTERS]"
	command.Flags().BoolVar(&r.all, "all", false, "Every Runtime that the command applies to")
	r.bindFilters(command)
	command.ValidArgsFunction = r.completeNames
	command.RunE = func(command *cobra.Command, names []string) error {
		if err := r.checkChoice(command.Name(), names, r.all); err != nil {
			return err
		}
		return run(command.Context(), names)
	}
	return command
}

// apply makes a planned request, and reports whether it has.
func (r *request) apply(ctx context.Context, plan interface{ Apply(context.Context) error }, irreversible bool) (bool, error) {
	if ok, err := r.proceed(ctx, irreversible); !ok {
		return false, err
	}
	err := plan.Apply(ctx)
	return err == nil, err
}

// proceed is false after a dry run. It asks first if the deed cannot be undone.
func (r *request) proceed(ctx context.Context, irreversible bool) (bool, error) {
	if r.dryRun {
		r.out.Line("This is a dry run, so nothing was changed.")
		return false, nil
	}
	if r.yes || !irreversible {
		return true, nil
	}
	err := r.out.Confirm(ctx, r.in)
	return err == nil, err
}

// await waits until each Runtime is as wanted or gone, and says how they ended.
func (r *request) await(ctx context.Context, runtimes []kimv1.Runtime, done func(*kimv1.Runtime) bool) error {
	if !r.wait {
		return nil
	}
	var (
		outcomes view.Causes
		failed   bool
	)
	err := r.client.Poll(ctx, r.timeout, func(ctx context.Context) (bool, error) {
		for ; len(runtimes) > 0; runtimes = runtimes[1:] {
			latest, err := r.client.Facts.Latest(ctx, &runtimes[0])
			switch {
			case err != nil || latest != nil && !done(latest):
				return false, err
			case latest == nil:
				outcomes.Add("gone", &runtimes[0])
			default:
				failed = failed || latest.Status.State == kimv1.StateFailed
				outcomes.Add(string(view.StateOf(latest))+", "+view.ProgressOf(latest), latest)
			}
		}
		return true, nil
	})
	printCauses(r.out, term.Bold.Of("Now"), outcomes, false)
	switch {
	case errors.Is(err, action.ErrTimeout):
		return &exit{code: exitTimeout, message: fmt.Sprintf("no result after %s; the request stays in place. See '%s describe %s'", r.timeout, r.name, runtimes[0].Name)}
	case err == nil && failed:
		return &exit{code: exitFailed}
	}
	return err
}

// namesOf lists all names for a dry run, and a few otherwise.
func (r *request) namesOf(runtimes []kimv1.Runtime) string {
	names := view.Names(runtimes)
	if shown := 10; !r.dryRun && len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more (--dry-run shows all)", len(names)-shown))
	}
	return strings.Join(names, ", ")
}

// showPreview prints what a request would do to Shoots, unless that is nothing.
func (r *request) showPreview(preview action.Preview) {
	switch d := preview.Differences; {
	case preview.Err != nil && preview.MayChange:
		r.out.Line("A Shoot may change, and whether that deletes a pool or rolls nodes is not known (%s).", preview.Err)
	case preview.Err == nil && d != nil && (d.Differing > 0 || len(d.Failing) > 0 || r.dryRun):
		r.printDifferences(r.out, d, true)
	}
}

// showExceptions says whose exceptions a request meets, since they may be another person's.
func (r *request) showExceptions(runtimes []kimv1.Runtime, kind view.ExceptionKind) {
	now := time.Now()
	for _, exception := range view.ExceptionsOf(runtimes, nil, now) {
		if exception.Kind == kind {
			r.out.Line("%s: %s", someOf(exception.Runtimes, r.dryRun), exception.Words(now))
		}
	}
}

func (r *request) showLastAdministrator(rt *kimv1.Runtime) {
	if action.LosesLastAdministrator(rt) {
		r.out.Line("%s from %s, once these are bound: %s", term.Red.Of("The last administrator is removed"), rt.Name, someOf(rt.Spec.Security.Administrators, true))
	}
}
