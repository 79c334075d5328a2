package kimctl

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/deletion"
	"github.com/kyma-project/kim/internal/kube"
)

func (a *app) deletionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "deletions",
		Short: "List the deletions that are held or under way; confirm them, or release the brake",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.listDeletions(command.Context()) },
	}
	a.bindSelector(command)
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

// deletions is the report of the command of that name.
type deletions struct {
	Brake deletion.Brake `json:"brake"`
	// Limit is 0 if the brake is off, and nil if it is not known.
	Limit     *int             `json:"limit,omitempty"`
	Problem   string           `json:"brakeProblem,omitempty"`
	Deletions []deletedRuntime `json:"deletions"`

	now     time.Time
	program string
}

type deletedRuntime struct {
	Name    string    `json:"name"`
	Shoot   string    `json:"shoot"`
	Account string    `json:"globalAccount"`
	Plan    string    `json:"plan"`
	Purpose string    `json:"purpose"`
	Held    bool      `json:"held"`
	Reason  string    `json:"reason"`
	Since   time.Time `json:"since"`

	age string
}

// deletionsOf lists the held ones first, and the oldest first among equals.
func deletionsOf(deleted []kimv1.Runtime, now time.Time) []deletedRuntime {
	list := []deletedRuntime{}
	for _, rt := range deleted {
		list = append(list, deletedRuntime{
			Name: rt.Name, Shoot: rt.Spec.Shoot.Name, Account: rt.Labels[kimv1.LabelGlobalAccountID], Plan: rt.Labels[kimv1.LabelPlanName],
			Purpose: string(rt.Spec.Shoot.Purpose), Held: rt.DeletionHold() != "", Reason: cmp.Or(rt.DeletionHold(), rt.Summary().Reason),
			Since: rt.DeletionTimestamp.UTC(), age: span(rt.DeletionTimestamp.Time, now),
		})
	}
	slices.SortStableFunc(list, func(a, b deletedRuntime) int {
		if a.Held != b.Held {
			return map[bool]int{true: -1, false: 1}[a.Held]
		}
		return a.Since.Compare(b.Since)
	})
	return list
}

func printDeletions(s *screen, list []deletedRuntime) {
	var rows [][]any
	for _, d := range list {
		reason := red.of(d.Reason)
		if d.Held {
			reason = yellow.of(d.Reason)
		}
		rows = append(rows, []any{d.Name, d.Shoot, d.Account, d.Plan, d.Purpose, d.age, reason})
	}
	s.table("RUNTIME SHOOT ACCOUNT PLAN PURPOSE AGE REASON", rows)
}

func (d *deletions) print(s *screen, _ bool) {
	held := len(slices.DeleteFunc(slices.Clone(d.Deletions), func(d deletedRuntime) bool { return !d.Held }))
	if len(d.Deletions) > 0 {
		printDeletions(s, d.Deletions)
		s.line("")
	}
	disputed := len(slices.DeleteFunc(slices.Clone(d.Deletions), func(d deletedRuntime) bool { return d.Reason != kimv1.ReasonConflict }))
	delayed := len(slices.DeleteFunc(slices.Clone(d.Deletions), func(d deletedRuntime) bool { return d.Reason != kimv1.ReasonDeletionDelayed }))
	s.write("%s held, %s under way", count(held, "deletion"), len(d.Deletions)-held-disputed-delayed)
	if delayed > 0 {
		s.write(", %s waiting for the delay", delayed)
	}
	if disputed > 0 {
		s.write(", %s stopped by a conflict", disputed)
	}
	s.line(".")
	d.printBrake(s)
	if held+delayed > 0 {
		s.line("Next: '%s rescue' keeps a cluster. To delete it, run '%s unprotect' for %s, and otherwise '%s deletions confirm'.",
			d.program, d.program, kimv1.ReasonDeletionProtected, d.program)
	}
	if slices.ContainsFunc(d.Deletions, func(d deletedRuntime) bool { return d.Reason == kimv1.ReasonDeletionUnconfirmed }) {
		s.line("One with %s may be from a backup. '%s recover NAME' replaces it by the garden's copy.", kimv1.ReasonDeletionUnconfirmed, d.program)
	}
}

func (d *deletions) printBrake(s *screen) {
	switch {
	case d.Problem != "":
		s.line("The brake: %s.", d.Problem)
	case d.Brake.TrippedAt != nil:
		s.line("%s %s ago: %s. It holds deletions of every purpose until '%s deletions release'.",
			red.of("The brake tripped"), span(d.Brake.TrippedAt.Time, d.now), d.Brake.HoldsFor(), d.program)
	case d.Limit == nil || *d.Limit > 0:
		recent := d.Brake.Recent(d.now)
		production := slices.DeleteFunc(slices.Clone(recent), func(mark deletion.Mark) bool { return mark.NotProduction })
		s.line("The brake has not tripped, and has counted %s in the last hour, %s of production.", count(len(recent), "deletion"), len(production))
	}
	switch {
	case d.Limit == nil:
		s.line("Its limit is not known: the operator has not published one.")
	case *d.Limit == 0:
		s.line("%s: the operator runs with --max-deletions-per-hour=0, so no deletion trips it.", red.of("The brake is off"))
	default:
		s.line("Its limit is %s in an hour, or half of the fleet.", count(*d.Limit, "production Runtime"))
	}
}

func (a *app) listDeletions(ctx context.Context) error {
	runtimes, err := a.runtimes(ctx, a.selector)
	if err != nil {
		return err
	}
	report := &deletions{now: time.Now(), program: a.name}
	report.Deletions = deletionsOf(where(runtimes, isDeleted), report.now)
	stored, err := kube.Find[corev1.ConfigMap](ctx, a.kcp, a.namespace, deletion.ConfigMapName)
	if err == nil {
		data := ptr.Deref(stored, corev1.ConfigMap{}).Data
		if limit, known := deletion.ReadLimit(data); known {
			report.Limit = &limit
		}
		report.Brake, err = deletion.ReadBrake(data)
	}
	if err != nil {
		report.Problem = err.Error()
	}
	return a.print(report)
}
