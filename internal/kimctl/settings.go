package kimctl

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/facts"
	"github.com/kyma-project/kim/internal/shoot"
)

// settings say where the operator's configuration and flags come from. What the user does not give is
// taken from the operator, so that a preview is about the operator that runs.
type settings struct {
	path, deployment string
	// args are flags of the manager, which win over the operator's.
	args []string
	// offline keeps KCP out of it.
	offline bool

	loaded *shoot.Builder
}

func (a *app) bindManagerFlags(command *cobra.Command) {
	command.Flags().StringArrayVar(&a.settings.args, "manager-flag", nil, "A flag of the manager to assume, such as --manager-flag=api-server-acl-enabled=true; can be repeated")
}

// builder is the operator's.
func (a *app) builder(ctx context.Context) (shoot.Builder, error) {
	s := &a.settings
	if s.loaded != nil {
		return *s.loaded, nil
	}
	running, err := a.runningOperator(ctx)
	switch {
	case err != nil && s.path == "":
		return shoot.Builder{}, fmt.Errorf("%w; pass --config, or name the operator's Deployment in --deployment", err)
	case err != nil:
		a.warn("assuming the manager's default flags: " + err.Error())
	}
	flags, err := withManagerFlags(running.Flags, s.args)
	if err != nil {
		return shoot.Builder{}, err
	}
	builder := shoot.Builder{Features: flags.Features}
	builder.Config, err = a.loadConfig(ctx, running)
	if err != nil {
		return shoot.Builder{}, err
	}
	if s.path == "" && flags.Features == running.Flags.Features {
		builder.PublishedDigest = running.Digest
	}
	project := &builder.Config.Gardener.ProjectName
	*project = cmp.Or(a.project, *project, flags.Project)
	s.loaded = &builder
	return builder, nil
}

// runningOperator has the manager's default flags if it fails, or if the command is offline.
func (a *app) runningOperator(ctx context.Context) (facts.Operator, error) {
	unknown := facts.Operator{Flags: config.DefaultFlags()}
	if a.settings.offline {
		return unknown, nil
	}
	if err := a.connect(); err != nil {
		return unknown, err
	}
	running, err := a.client.Facts.Operator(ctx, a.settings.deployment)
	if err != nil {
		return unknown, err
	}
	return running, nil
}

func (a *app) loadConfig(ctx context.Context, running facts.Operator) (*config.Config, error) {
	if a.settings.path == "" {
		return running.Config(ctx)
	}
	loaded, unknown, err := config.Load(a.settings.path)
	for _, key := range unknown {
		a.warn(key.File + ": ignoring the unknown key " + key.Key)
	}
	return loaded, err
}

// withManagerFlags lets those that the user has given win.
func withManagerFlags(running config.Flags, given []string) (flags config.Flags, err error) {
	set := flags.FlagSet()
	flags = running
	for _, arg := range given {
		if err := set.Parse([]string{"--" + strings.TrimLeft(arg, "-")}); err != nil {
			var known []string
			set.VisitAll(func(f *pflag.Flag) { known = append(known, f.Name) })
			return flags, fmt.Errorf("--manager-flag: %w; these bear on a Shoot: %s", err, strings.Join(known, ", "))
		}
	}
	return flags, nil
}
