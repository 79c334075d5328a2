package kimctl

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) describeCommand() *cobra.Command {
	command := a.onRuntime(&cobra.Command{
		Use:   "describe NAME",
		Short: "Show how far a Runtime has come, who can reach its cluster, and what to do",
	}, func(ctx context.Context, rt *kimv1.Runtime) error {
		report := a.spellDescription(view.DescriptionOf(a.client.Facts.About(ctx, rt, a.client.Sources(), time.Now())))
		return a.print(report, report.print)
	})
	a.bindFormat(command)
	return command
}

type spelledDescription struct {
	view.Description
	Findings   []spelledFinding `json:"findings"`
	NextAction string           `json:"nextAction"`
}

type spelledFinding struct {
	view.Finding
	NextAction string `json:"nextAction"`
}

func (a *app) spellDescription(description view.Description) spelledDescription {
	spelled := spelledDescription{Description: description, Findings: []spelledFinding{}, NextAction: description.Next.Spell(a.quoted)}
	for _, finding := range description.Findings {
		spelled.Findings = append(spelled.Findings, spelledFinding{Finding: finding, NextAction: finding.Next.Spell(a.quoted)})
	}
	return spelled
}

func (d spelledDescription) print(s *term.Screen, wide bool) {
	d.printSteps(s)
	s.Line("")
	printAccess(s, d.Access, d.Now, wide)
	s.Line("")
	paragraph := func(title term.Painted, text string) { s.Paragraph(title, len("Blocked at: "), "", term.Wrap(text)) }
	for _, finding := range d.Findings {
		text := finding.Reason + ": " + finding.Message
		if finding.NextAction != d.NextAction {
			text += "\n" + finding.NextAction
		}
		paragraph(term.Red.Of("Found:"), text)
	}
	for _, warning := range d.Warnings {
		paragraph(term.Yellow.Of("Warning:"), warning)
	}
	for _, exception := range d.Exceptions {
		paragraph(term.Yellow.Of("Exception:"), exception.Words(d.Now))
	}
	if d.BlockedAt != "" {
		paragraph(term.Bold.Of("Blocked at:"), d.BlockedAt+" ("+d.Reason+")")
	}
	paragraph(term.Bold.Of("Next:"), d.NextAction)
	for _, note := range d.Notes {
		paragraph(term.Faint.Of("Note:"), note)
	}
}

func (d spelledDescription) printSteps(s *term.Screen) {
	s.Line("Runtime %s  %s for %s", term.Bold.Of(d.Name), paintState(d.State), view.Span(d.Since, d.Now))
	s.Line("│  %s %s, plan %s, instance %s, subaccount %s", d.Provider, d.Region, d.Plan, d.Instance, d.Subaccount)
	width := 0
	for _, step := range d.Steps {
		width = max(width, len(step.Name))
	}
	for i, step := range d.Steps {
		branch, trunk := "├─", "│ "
		if i == len(d.Steps)-1 {
			branch, trunk = "└─", "  "
		}
		s.Write("%s %s %s%s  %s", branch, marks[step.State], step.Name, strings.Repeat(" ", width-len(step.Name)), step.Summary)
		if !step.Since.IsZero() {
			s.Write(" %s", term.Faint.Of("(for "+view.Span(step.Since, d.Now)+")"))
		}
		s.Line("")
		for _, detail := range step.Details {
			for _, line := range term.Wrap(detail) {
				s.Line("%s   %s  %s", trunk, strings.Repeat(" ", width), line)
			}
		}
	}
}
