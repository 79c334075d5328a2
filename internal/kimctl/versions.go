package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
)

func (a *app) versionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "versions",
		Short: "Show the versions in use, when Gardener will upgrade them by force, and how to get ahead of that",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return a.versions(command.Context()) },
	}
	a.bindSelector(command)
	a.bindFormat(command)
	return command
}

func (a *app) versions(ctx context.Context) error {
	runtimes, _, err := a.briefRuntimes(ctx, a.selector)
	if err != nil {
		return err
	}
	offered, err := a.inventory(ctx)
	if err != nil {
		return err
	}
	return a.print(versionsOf(offered, runtimes, time.Now(), a.name, a.selector))
}

type versionInUse struct {
	inventory.Usage
	Count int `json:"runtimes"`
	// Command makes the upgrade to Next.
	Command string `json:"command,omitempty"`
	// AlsoUpgrades counts the Runtimes on other versions that the command would change too.
	AlsoUpgrades int `json:"alsoUpgrades,omitempty"`
}

type versionReport struct {
	Versions []versionInUse `json:"versions"`

	now time.Time
}

func versionsOf(offered inventory.Inventory, runtimes []kimv1.Runtime, now time.Time, program, selector string) versionReport {
	report := versionReport{Versions: []versionInUse{}, now: now}
	for _, usage := range offered.Usage(runtimes, now) {
		v := versionInUse{Usage: usage, Count: len(usage.Runtimes)}
		if flag := "--image-version"; usage.Next != "" {
			if usage.Component == inventory.Kubernetes {
				flag = "--kubernetes-version"
			}
			var target string
			target, v.AlsoUpgrades = targetOf(usage, runtimes, selector)
			v.Command = fmt.Sprintf("%s rollout %s %s %s --respect-maintenance-windows", program, target, flag, usage.Next)
		}
		report.Versions = append(report.Versions, v)
	}
	return report
}

// maxNamed is how many runtime IDs a command may list.
const maxNamed = 10

// targetOf selects the Runtimes of a version, which no label holds. Many are selected by their plans and regions,
// without the others there that the rollout would change. If those are many too, they are only counted.
func targetOf(usage inventory.Usage, fleet []kimv1.Runtime, selector string) (target string, others int) {
	if len(usage.Runtimes) == 1 {
		return usage.Runtimes[0].Name, 0
	}
	valuesOf := func(runtimes []*kimv1.Runtime, label string) (values []string) {
		for _, rt := range runtimes {
			values = append(values, rt.Labels[label])
		}
		return slices.Compact(slices.Sorted(slices.Values(values)))
	}
	term := func(label, operator string, values []string) string {
		return fmt.Sprintf("%s %s (%s)", label, operator, strings.Join(values, ","))
	}
	if len(usage.Runtimes) <= maxNamed {
		return "-l '" + term(kimv1.LabelRuntimeID, "in", valuesOf(usage.Runtimes, kimv1.LabelRuntimeID)) + "'", 0
	}
	plans, regions := valuesOf(usage.Runtimes, kimv1.LabelPlanName), valuesOf(usage.Runtimes, kimv1.LabelRegion)
	var bystanders []*kimv1.Runtime
	for i := range fleet {
		if rt := &fleet[i]; slices.Contains(plans, rt.Labels[kimv1.LabelPlanName]) && slices.Contains(regions, rt.Labels[kimv1.LabelRegion]) && usage.AlsoUpgrades(rt) {
			bystanders = append(bystanders, rt)
		}
	}
	terms := []string{selector, term(kimv1.LabelPlanName, "in", plans), term(kimv1.LabelRegion, "in", regions)}
	if others = len(bystanders); others > 0 && others <= maxNamed {
		terms, others = append(terms, term(kimv1.LabelRuntimeID, "notin", valuesOf(bystanders, kimv1.LabelRuntimeID))), 0
	}
	return "-l '" + strings.TrimPrefix(strings.Join(terms, ","), ",") + "'", others
}

func (v versionInUse) expiry(now time.Time) painted {
	text := "never"
	switch {
	case v.Classification == "":
		text = "not known"
	case v.Classification == inventory.NotOffered || !v.Expiry.IsZero() && v.Expiry.Before(now):
		text = "the next window"
	case !v.Expiry.IsZero():
		text = fmt.Sprintf("%s, in %s", v.Expiry.Format(time.DateOnly), span(now, v.Expiry))
	}
	if v.Due(now) {
		return red.of(text)
	}
	return painted{text: text}
}

func (r versionReport) print(s *screen, _ bool) {
	if len(r.Versions) == 0 {
		s.line("No Runtime has a running cluster.")
		return
	}
	s.table("COMPONENT VERSION CLOUD-PROFILE RUNTIMES CLASSIFICATION FORCED-UPGRADE", rowsOf(r.Versions, func(v versionInUse) []any {
		return []any{v.Component, v.Version.Version, v.CloudProfile, v.Count, cmp.Or(string(v.Classification), "not known"), v.expiry(r.now)}
	}))
	for _, v := range r.Versions {
		switch what := fmt.Sprintf("%s %s in %s", v.Component, v.Version.Version, v.CloudProfile); {
		case v.Command != "":
			if s.line("\nTo get ahead of %s:\n  %s", what, v.Command); v.AlsoUpgrades > 0 {
				s.line("That also upgrades %s on other versions below %s. Begin with the oldest, since no minor version can be skipped.", count(v.AlsoUpgrades, "Runtime"), v.Next)
			}
		case v.Due(r.now):
			s.line("\nFor %s, the CloudProfile offers no upgrade that lasts longer.", what)
		}
	}
}

func (a *app) versionCommand(client string) *cobra.Command {
	var clientOnly bool
	command := &cobra.Command{
		Use:   "version",
		Short: "Show the versions of this program and of the operator",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			var offered inventory.Inventory
			if !clientOnly {
				offered, err = a.inventory(command.Context())
			}
			return cmp.Or(a.print(programVersions{client, offered.OperatorVersion}), err)
		},
	}
	command.Flags().BoolVar(&clientOnly, "client", false, "Do not ask KCP")
	a.bindFormat(command)
	return command
}

type programVersions struct {
	Client string `json:"client"`
	// Operator is the one that last held the lease.
	Operator string `json:"operator,omitempty"`
}

func (v programVersions) print(s *screen, _ bool) {
	if s.line("Client:   %s", v.Client); v.Operator != "" {
		s.line("Operator: %s", v.Operator)
	}
}
