package kimctl

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) checkCommand() *cobra.Command {
	var asked facts.Questions
	command := a.onRuntime(&cobra.Command{
		Use:   "check NAME",
		Short: "Try a cluster's name, connection, TLS and kubeconfig now, and compare its bindings and logins",
		Long: `Try a cluster's name, connection, TLS and kubeconfig from this machine, and compare its bindings and logins with
the Runtime. Nothing is changed. To look inside the cluster, you need the right to read its kubeconfig Secret.

Exit code: 0 all is well, 2 something is wrong, 3 nothing is wrong of what could be checked, 1 any other error.`,
	}, func(ctx context.Context, rt *kimv1.Runtime) error { return a.check(ctx, rt, asked) })
	command.Flags().Func("user", "Ask the cluster whether the user with this `name` is an administrator, through each login", func(text string) error {
		asked.User = strings.TrimSpace(text)
		if asked.User == "" {
			return errors.New("it is empty")
		}
		return nil
	})
	command.Flags().Func("from", "Try this `IP` address against the ACL", func(text string) error {
		address, err := netip.ParseAddr(strings.TrimSpace(text))
		if err != nil {
			return fmt.Errorf("want one address, such as 203.0.113.7: %w", err)
		}
		asked.From = address.WithZone("")
		return nil
	})
	a.bindFormat(command)
	return command
}

func (a *app) check(ctx context.Context, rt *kimv1.Runtime, asked facts.Questions) error {
	found, err := a.client.Facts.Check(ctx, rt, a.client.Sources(), asked, time.Now())
	if err != nil {
		return err
	}
	report := a.spellChecks(view.ChecksOf(found))
	if err := a.print(report, report.print); err != nil {
		return err
	}
	switch report.Result {
	case view.Wrong:
		return &exit{code: exitWrong}
	case view.NotChecked:
		return &exit{code: exitNotChecked}
	}
	return nil
}

type spelledChecks struct {
	view.Checks
	Spelled []spelledCheck `json:"checks"`
}

type spelledCheck struct {
	view.Check
	RepairText string `json:"repair,omitempty"`
}

func (a *app) spellChecks(report view.Checks) spelledChecks {
	spelled := spelledChecks{Checks: report}
	for _, check := range report.Checks {
		spelled.Spelled = append(spelled.Spelled, spelledCheck{Check: check, RepairText: check.Repair.Spell(a.quoted)})
	}
	return spelled
}

var checkMarks = map[view.Result]term.Painted{view.Passed: marks[view.StepDone], view.Wrong: marks[view.StepFailed], view.NotChecked: term.Yellow.Of("?")}

var checkEndings = map[view.Result]string{
	view.Passed: "Nothing is wrong.", view.Wrong: "Something is wrong.", view.NotChecked: "Nothing is wrong of what could be checked.",
}

func (c spelledChecks) print(s *term.Screen, _ bool) {
	s.Line("Runtime %s  %s", term.Bold.Of(c.Name), c.Server)
	const width = len("Additional logins  ")
	for _, check := range c.Spelled {
		s.Write("%s ", checkMarks[check.Result])
		s.Paragraph(term.Painted{Text: check.Name}, width, "  ", term.Wrap(check.Message))
		if check.RepairText != "" {
			s.Write("  ")
			s.Paragraph(term.Bold.Of("  Repair:"), width, "  ", term.Wrap(check.RepairText))
		}
	}
	s.Line("\n%s", checkEndings[c.Result])
}
