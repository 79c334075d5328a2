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
		Short: "Show how far a Runtime has come, what blocks it, and what to do",
	}, func(ctx context.Context, rt *kimv1.Runtime) error {
		report := a.spellDescription(view.DescriptionOf(a.client.Facts.About(ctx, rt, a.client.GardenFacts, time.Now())))
		return a.print(report, report.print)
	})
	a.bindFormat(command)
	return command
}

type spelledDescription struct {
	view.Description
	NextAction string `json:"nextAction"`
}

func (a *app) spellDescription(description view.Description) spelledDescription {
	return spelledDescription{Description: description, NextAction: description.Next.Spell(a.quoted)}
}

func (d spelledDescription) print(s *term.Screen, _ bool) {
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
		s.Line("%s %s %s%s  %s", branch, marks[step.State], step.Name, strings.Repeat(" ", width-len(step.Name)), step.Summary)
		for _, detail := range step.Details {
			for _, line := range term.Wrap(detail) {
				s.Line("%s   %s  %s", trunk, strings.Repeat(" ", width), line)
			}
		}
	}
	s.Line("")
	paragraph := func(title term.Painted, text string) {
		for _, line := range term.Wrap(text) {
			s.Line("%s%s%s", title, strings.Repeat(" ", len("Blocked at: ")-len(title.Text)), line)
			title = term.Painted{}
		}
	}
	for _, warning := range d.Warnings {
		paragraph(term.Yellow.Of("Warning:"), warning)
	}
	if d.BlockedAt != "" {
		paragraph(term.Bold.Of("Blocked at:"), d.BlockedAt+" ("+d.Reason+")")
	}
	paragraph(term.Bold.Of("Next:"), d.NextAction)
	for _, note := range d.Notes {
		paragraph(term.Faint.Of("Note:"), note)
	}
}
