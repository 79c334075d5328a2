package kimctl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	kimv1 "github.com/kyma-project/kim/api/v1"
)

// A request holds the flags of a command that says what it will do, asks if that cannot be undone, acts, and waits.
type request struct {
	*app
	waiting
	all, yes, dryRun bool
}

func (r *request) bind(command *cobra.Command, timeout time.Duration) *cobra.Command {
	return r.waiting.bind(r.bindQuestion(command), timeout)
}

func (r *request) bindQuestion(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVarP(&r.yes, "yes", "y", false, "Do not ask for confirmation")
	command.Flags().BoolVar(&r.dryRun, "dry-run", false, "Say what would be done, and stop")
	return command
}

// onMany completes a command that takes NAMEs, --all or a selector.
func (r *request) onMany(command *cobra.Command, timeout time.Duration, run func(ctx context.Context, names []string) error) *cobra.Command {
	command.Use += " [NAME... | --all | -l SELECTOR]"
	command.Flags().BoolVar(&r.all, "all", false, "Every Runtime that the command applies to")
	r.bindSelector(command)
	command.ValidArgsFunction = func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return r.completeName(command, nil, typed)
	}
	command.RunE = func(command *cobra.Command, names []string) error {
		if (len(names) > 0) == (r.all || r.selector != "") {
			return fmt.Errorf("%s takes either NAMEs, or --all or -l for many Runtimes", command.Name())
		}
		return run(command.Context(), names)
	}
	return r.bind(command, timeout)
}

// targets returns the chosen Runtimes to which a command applies. The objection to one that the user
// has named is an error, so that nothing is done by halves; the others are left out.
func (r *request) targets(ctx context.Context, names []string, objection func(*kimv1.Runtime) string) ([]kimv1.Runtime, error) {
	runtimes, err := r.chosen(ctx, names)
	if err != nil {
		return nil, err
	}
	var errs []error
	runtimes = slices.DeleteFunc(runtimes, func(rt kimv1.Runtime) bool {
		cause := objection(&rt)
		if cause != "" && len(names) > 0 {
			errs = append(errs, fmt.Errorf("%s %s", rt.Name, strings.NewReplacer("kimctl", r.name, "NAME", rt.Name).Replace(cause)))
		}
		return cause != ""
	})
	return runtimes, errors.Join(errs...)
}

// proceed is false after a dry run. It asks first if the deed cannot be undone.
func (r *request) proceed(ctx context.Context, irreversible bool) (bool, error) {
	if r.dryRun {
		r.out.line("This is a dry run, so nothing was changed.")
		return false, nil
	}
	if r.yes || !irreversible {
		return true, nil
	}
	err := r.confirm(ctx)
	return err == nil, err
}

// confirm takes no answer from a pipe, where whoever wrote it has not seen what it is about.
func (a *app) confirm(ctx context.Context) error {
	if !isTerminal(a.in) {
		return errors.New("not confirmed, so nothing was changed; without a terminal, pass --yes")
	}
	a.out.write("Go on? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(a.in).ReadString('\n') // The end of the input is a no.
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("not confirmed, so nothing was changed; --yes skips the question")
		}
		return nil
	}
}

// forEach works on a few Runtimes at a time, in order. One that fails stops no other.
func forEach(runtimes []kimv1.Runtime, do func(*kimv1.Runtime) error) error {
	var group errgroup.Group
	group.SetLimit(8)
	errs := make([]error, len(runtimes))
	for i := range runtimes {
		group.Go(func() error {
			if err := do(&runtimes[i]); err != nil {
				errs[i] = fmt.Errorf("%s: %w", runtimes[i].Name, err)
			}
			return nil
		})
	}
	return errors.Join(append(errs, group.Wait())...)
}

// await waits until each Runtime is as wanted or gone, and says how they ended.
func (r *request) await(ctx context.Context, runtimes []kimv1.Runtime, done func(*kimv1.Runtime) bool) error {
	if !r.wait {
		return nil
	}
	var (
		outcomes causes
		failed   bool
	)
	err := r.poll(ctx, r.timeout, func(ctx context.Context) (bool, error) {
		for ; len(runtimes) > 0; runtimes = runtimes[1:] {
			latest, err := r.reread(ctx, &runtimes[0])
			switch {
			case err != nil || latest != nil && !done(latest):
				return false, err
			case latest == nil:
				outcomes.add("gone", &runtimes[0])
			default:
				failed = failed || latest.Status.State == kimv1.StateFailed
				outcomes.add(string(stateOf(latest))+", "+progressOf(latest), latest)
			}
		}
		return true, nil
	})
	outcomes.print(r.out, bold.of("Now"), false)
	switch {
	case errors.Is(err, errTimeout):
		return &exit{code: exitTimeout, message: fmt.Sprintf("no result after %s; the request stays in place. See '%s describe %s'", r.timeout, r.name, runtimes[0].Name)}
	case err == nil && failed:
		return &exit{code: exitFailed}
	}
	return err
}

// namesOf lists all names for a dry run, and a few otherwise.
func (r *request) namesOf(runtimes []kimv1.Runtime) string {
	names := make([]string, len(runtimes))
	for i := range runtimes {
		names[i] = runtimes[i].Name
	}
	if shown := 10; !r.dryRun && len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more (--dry-run shows all)", len(names)-shown))
	}
	return strings.Join(names, ", ")
}

// where returns the Runtimes for which something holds.
func where(runtimes []kimv1.Runtime, holds func(*kimv1.Runtime) bool) []kimv1.Runtime {
	return slices.DeleteFunc(slices.Clone(runtimes), func(rt kimv1.Runtime) bool { return !holds(&rt) })
}
