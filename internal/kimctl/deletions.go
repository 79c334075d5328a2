package kimctl

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) deletionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "deletions",
		Short: "List the deletions that are held or under way; confirm them, or release the brake",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.listDeletions(command.Context()) },
	}
	a.bindFilters(command)
	a.bindFormat(command)

	confirm, release := &request{app: a}, &request{app: a}
	command.AddCommand(
		confirm.onMany(&cobra.Command{
			Use:   "confirm",
			Short: "Let deletions go on that the brake holds, or that wait for a confirmation or the delay",
			Long:  "Let deletions go on that the brake holds, or that wait for a confirmation or the delay.\nThe brake stays on for all others, and protection is not overridden.",
		}, guardTimeout, confirm.confirmDeletions),
		release.bind(&cobra.Command{
			Use:   "release",
			Short: "Release the brake",
			Long:  "Release the brake, and start its count afresh. The deletions that it holds go on.\nIf they are more than the limit, rescue or confirm them first.",
			Args:  cobra.NoArgs,
			RunE:  func(command *cobra.Command, _ []string) error { return release.releaseBrake(command.Context()) },
		}, guardTimeout),
	)
	return command
}

func printDeletions(s *term.Screen, list []view.Deletion) {
	var rows [][]any
	for _, d := range list {
		reason := term.Red.Of(d.Reason)
		if d.Held {
			reason = term.Yellow.Of(d.Reason)
		}
		rows = append(rows, []any{d.Name, d.Shoot, d.Account, d.Plan, d.Purpose, view.Span(d.Since, time.Now()), reason})
	}
	s.Table("RUNTIME SHOOT ACCOUNT PLAN PURPOSE AGE REASON", rows)
}

func (a *app) printDeletionReport(s *term.Screen, d view.Deletions) {
	held := d.Count(kimv1.DeletionHolds...)
	if len(d.Deletions) > 0 {
		printDeletions(s, d.Deletions)
		s.Line("")
	}
	disputed, delayed := d.Count(kimv1.ReasonConflict), d.Count(kimv1.ReasonDeletionDelayed)
	s.Write("%s held, %s under way", view.Count(held, "deletion"), len(d.Deletions)-held-disputed-delayed)
	if delayed > 0 {
		s.Write(", %s waiting for the delay", delayed)
	}
	if disputed > 0 {
		s.Write(", %s stopped by a conflict", disputed)
	}
	s.Line(".")
	a.printBrake(s, d)
	if held+delayed > 0 {
		s.Line("Next: '%s rescue' keeps a cluster. To delete it, run '%s unprotect' for %s, and otherwise '%s deletions confirm'.",
			a.name, a.name, kimv1.ReasonDeletionProtected, a.name)
	}
	if d.Count(kimv1.ReasonDeletionUnconfirmed) > 0 {
		s.Line("One with %s may be from a backup. '%s recover NAME' replaces it by the garden's copy.", kimv1.ReasonDeletionUnconfirmed, a.name)
	}
}

func (a *app) printBrake(s *term.Screen, d view.Deletions) {
	switch {
	case d.Problem != "":
		s.Line("The brake: %s.", d.Problem)
	case d.Brake.TrippedAt != nil:
		s.Line("%s %s ago: %s. It holds deletions of every purpose until '%s deletions release'.",
			term.Red.Of("The brake tripped"), view.Span(d.Brake.TrippedAt.Time, time.Now()), d.Brake.HoldsFor(), a.name)
	case d.Limit == nil || *d.Limit > 0:
		recent, production := d.Counted(time.Now())
		s.Line("The brake has not tripped, and has counted %s in the last hour, %s of production.", view.Count(recent, "deletion"), production)
	}
	switch {
	case d.Limit == nil:
		s.Line("Its limit is not known: the operator has not published one.")
	case *d.Limit == 0:
		s.Line("%s: the operator runs with --max-deletions-per-hour=0, so no deletion trips it.", term.Red.Of("The brake is off"))
	default:
		s.Line("Its limit is %s in an hour, or half of the fleet.", view.Count(*d.Limit, "production Runtime"))
	}
}

func (a *app) listDeletions(ctx context.Context) error {
	if err := a.connect(); err != nil {
		return err
	}
	runtimes, err := a.client.Facts.Runtimes(ctx, a.selector)
	if err != nil {
		return err
	}
	brake, brakeErr := a.client.Facts.Brake(ctx)
	report := view.DeletionsOf(view.Where(runtimes, a.filters.Matches), brake, brakeErr)
	return a.print(report, func(s *term.Screen, _ bool) { a.printDeletionReport(s, report) })
}

func (r *request) confirmDeletions(ctx context.Context, names []string) error {
	chosen, err := r.chosen(ctx, names)
	if err != nil {
		return err
	}
	plan, err := r.client.PlanConfirmation(chosen, len(names) > 0)
	if err != nil {
		return err
	}
	if len(plan.Targets) == 0 {
		r.out.Line("Nothing to do: none of these Runtimes waits for a confirmation.")
		return nil
	}
	r.showLosses(plan.Targets)
	if applied, err := r.apply(ctx, plan, true); !applied {
		return err
	}
	return r.await(ctx, plan.Targets, plan.Done)
}

func (r *request) showLosses(deleted []kimv1.Runtime) {
	printDeletions(r.out, view.DeletionList(deleted))
	r.out.Line("%s. Gardener cannot take that back.", term.Red.Of("This deletes "+view.Count(len(deleted), "cluster")))
}

func (r *request) releaseBrake(ctx context.Context) error {
	if err := r.connect(); err != nil {
		return err
	}
	plan, err := r.client.PlanRelease(ctx)
	if err != nil {
		return err
	}
	if plan == nil {
		r.out.Line("Nothing to do: the brake has not tripped.")
		return nil
	}
	r.out.Line("Releasing the brake, and starting its count afresh.")
	if len(plan.Held) > 0 {
		r.showLosses(plan.Held)
	}
	if applied, err := r.apply(ctx, plan, len(plan.Held) > 0); !applied {
		return err
	}
	r.out.Line("The brake is released.")
	return r.await(ctx, plan.Held, func(rt *kimv1.Runtime) bool { return plan.Done(ctx, rt) })
}
