package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kyma-project/kim/internal/inventory"
	"github.com/kyma-project/kim/internal/kimctl/term"
	"github.com/kyma-project/kim/internal/view"
)

func (a *app) versionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "versions",
		Short: "Show the versions in use, when Gardener will upgrade them by force, and how to get ahead of that",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.versions(command.Context(), programWithFlags(a.name, command))
		},
	}
	a.bindFilters(command)
	a.bindFormat(command)
	return command
}

// programWithFlags adds the global flags that a command was given. Without them, a command that it prints would go to another KCP.
func programWithFlags(program string, command *cobra.Command) string {
	words := []string{program}
	command.InheritedFlags().VisitAll(func(flag *pflag.Flag) {
		if value := flag.Value.String(); flag.Changed && value != "" {
			words = append(words, shellescape.Quote("--"+flag.Name+"="+value))
		}
	})
	return strings.Join(words, " ")
}

func (a *app) versions(ctx context.Context, program string) error {
	if err := a.connect(); err != nil {
		return err
	}
	runtimes, _, err := a.lister.Brief(ctx, a.selector)
	if err != nil {
		return err
	}
	offered, err := a.client.Facts.Inventory(ctx)
	if err != nil {
		return err
	}
	runtimes = view.Where(runtimes, a.filters.Matches)
	report := spellVersions(view.VersionsOf(offered, runtimes, a.selector, time.Now()), a.filters, program)
	calendars, err := a.client.Facts.Calendars(ctx)
	if err != nil {
		a.warn("the freezes were not compared with the forced upgrades: " + err.Error())
	}
	report.Warnings = view.CalendarsOf(calendars, runtimes, offered, report.now).ForcedUpgrades
	return a.print(report, report.print)
}

type versionReport struct {
	Versions []versionInUse `json:"versions"`
	Warnings []string       `json:"warnings,omitempty"`

	now time.Time
}

type versionInUse struct {
	view.VersionInUse
	Command string `json:"command,omitempty"`
}

func spellVersions(versions view.Versions, filters view.Query, program string) versionReport {
	report := versionReport{Versions: []versionInUse{}, now: versions.Now}
	for _, v := range versions.Versions {
		spelled := versionInUse{VersionInUse: v}
		if v.Upgrade != nil {
			spelled.Command = upgradeCommand(program, *v.Upgrade, filters)
		}
		report.Versions = append(report.Versions, spelled)
	}
	return report
}

func upgradeCommand(program string, upgrade view.Upgrade, filters view.Query) string {
	return program + " rollout " + shellescape.QuoteCommand(flagsOf(upgrade, filters))
}

func flagsOf(upgrade view.Upgrade, filters view.Query) []string {
	words, change := []string{"--all"}, upgrade.Change
	if upgrade.Selector != "" {
		words = []string{"-l", upgrade.Selector}
	}
	if len(upgrade.Exclude) > 0 {
		words = append(words, "--exclude", strings.Join(upgrade.Exclude, ","))
	}
	for _, name := range slices.Sorted(maps.Keys(filters)) {
		words = append(words, "--"+name+"="+strings.Join(filters[name], ","))
	}
	for _, flag := range [][]string{
		{"--cloud-profile", change.CloudProfile}, {"--from-version", change.FromVersion}, {"--kubernetes-version", change.KubernetesVersion},
		{"--pool-kubernetes-version", change.PoolKubernetesVersion}, {"--image-name", change.ImageName}, {"--image-version", change.ImageVersion},
	} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	return words
}

func (v versionInUse) expiry(now time.Time) term.Painted {
	text := v.ForcedUpgrade(now)
	if v.Due(now) {
		return term.Red.Of(text)
	}
	return term.Painted{Text: text}
}

func (r versionReport) print(s *term.Screen, wide bool) {
	if len(r.Versions) == 0 {
		s.Line("No Runtime has a running cluster.")
		return
	}
	s.Table("COMPONENT VERSION CLOUD-PROFILE RUNTIMES CLASSIFICATION FORCED-UPGRADE", rowsOf(r.Versions, func(v versionInUse) []any {
		return []any{v.Component, v.Version.Version, v.CloudProfile, v.Count, cmp.Or(string(v.Classification), "not known"), v.expiry(r.now)}
	}))
	for _, v := range r.Versions {
		switch what := fmt.Sprintf("%s %s in %s", v.Component, v.Version.Version, v.CloudProfile); {
		case v.Command != "":
			s.Line("\nTo get ahead of %s:\n  %s", what, v.Command)
		case v.Next != "":
			s.Line("\nFor %s, the next version is %s.", what, v.Next)
		case v.Due(r.now):
			s.Line("\nFor %s, the CloudProfile offers no upgrade that lasts longer.", what)
		}
		printCauses(s, term.Yellow.Of("Cannot be upgraded yet"), v.Blocked, wide)
	}
	printWarnings(s, r.Warnings)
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
			report := programVersions{client, offered.OperatorVersion}
			return cmp.Or(a.print(report, report.print), err)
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

func (v programVersions) print(s *term.Screen, _ bool) {
	s.Line("Client:   %s", v.Client)
	if v.Operator != "" {
		s.Line("Operator: %s", v.Operator)
	}
}
