package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/inventory"
)

func (a *app) versionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "versions",
		Short: "Show the versions in use, when Gardener will upgrade them by force, and how to get ahead of that",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return a.versions(command.Context(), givenFlags(command))
		},
	}
	a.bindSelector(command)
	a.bindFormat(command)
	return command
}

// givenFlags are the global ones that a command was given. Without them, a command that it prints would go to another KCP.
func givenFlags(command *cobra.Command) (words []string) {
	command.InheritedFlags().VisitAll(func(flag *pflag.Flag) {
		if value := flag.Value.String(); flag.Changed && value != "" {
			words = append(words, shellescape.Quote("--"+flag.Name+"="+value))
		}
	})
	return words
}

func (a *app) versions(ctx context.Context, flags []string) error {
	runtimes, _, err := a.briefRuntimes(ctx, a.selector)
	if err != nil {
		return err
	}
	offered, err := a.inventory(ctx)
	if err != nil {
		return err
	}
	return a.print(versionsOf(offered, runtimes, time.Now(), strings.Join(append([]string{a.name}, flags...), " "), a.selector))
}

type versionInUse struct {
	inventory.Usage
	Count int `json:"runtimes"`
	// Command makes the upgrade to Next, for all Runtimes but those in Blocked.
	Command string `json:"command,omitempty"`
	// Blocked holds the Runtimes for which Gardener would refuse that upgrade, by the cause.
	Blocked causes `json:"blocked,omitempty"`
}

type versionReport struct {
	Versions []versionInUse `json:"versions"`

	now time.Time
}

func versionsOf(offered inventory.Inventory, runtimes []kimv1.Runtime, now time.Time, program, selector string) versionReport {
	report := versionReport{Versions: []versionInUse{}, now: now}
	for _, usage := range offered.Usage(runtimes, now) {
		v := versionInUse{Usage: usage, Count: len(usage.Runtimes)}
		if usage.Next != "" {
			v.advise(offered, program, selector)
		}
		report.Versions = append(report.Versions, v)
	}
	return report
}

// advise narrows the rollout to this version in this CloudProfile, so that it changes nothing else.
func (v *versionInUse) advise(offered inventory.Inventory, program, selector string) {
	var blockedIDs []string
	for _, rt := range v.Runtimes {
		if obstacle := offered.Obstacle(v.Usage, rt.Status.Shoot); obstacle != "" {
			v.Blocked.add(obstacle, rt)
			blockedIDs = append(blockedIDs, rt.ID())
		}
	}
	if len(blockedIDs) == len(v.Runtimes) {
		return
	}
	if len(blockedIDs) > 0 {
		selector = strings.TrimPrefix(fmt.Sprintf("%s,%s notin (%s)", selector, kimv1.LabelRuntimeID, strings.Join(blockedIDs, ",")), ",")
	}
	words := []string{"--all"}
	if selector != "" {
		words = []string{"-l", selector}
	}
	words = append(words, "--cloud-profile", v.CloudProfile, "--from-version", v.Version.Version)
	switch v.Component {
	case inventory.Kubernetes:
		words = append(words, "--kubernetes-version", v.Next)
	case inventory.PoolKubernetes:
		words = append(words, "--pool-kubernetes-version", v.Next)
	default:
		words = append(words, "--image-name", v.Component, "--image-version", v.Next)
	}
	v.Command = program + " rollout " + shellescape.QuoteCommand(words)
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

func (r versionReport) print(s *screen, wide bool) {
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
			s.line("\nTo get ahead of %s:\n  %s", what, v.Command)
		case v.Next != "":
			s.line("\nFor %s, the next version is %s.", what, v.Next)
		case v.Due(r.now):
			s.line("\nFor %s, the CloudProfile offers no upgrade that lasts longer.", what)
		}
		v.Blocked.print(s, yellow.of("Cannot be upgraded yet"), wide)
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
	s.line("Client:   %s", v.Client)
	if v.Operator != "" {
		s.line("Operator: %s", v.Operator)
	}
}
