package kimctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/document"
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
	loaded, unknown, err := config.LoadFrom(a.settings.path, func(file string) (io.ReadCloser, error) { return a.openProposed(ctx, file) })
	for _, key := range unknown {
		a.warn(key.File + ": ignoring the unknown key " + key.Key)
	}
	return loaded, err
}

// openProposed opens the configuration in --config, or a file that it names. The configuration that will be deployed
// names its files by their paths in the manager's container. A file of that name beside it will be deployed with it,
// and otherwise the deployed file stays.
func (a *app) openProposed(ctx context.Context, file string) (io.ReadCloser, error) {
	content, missing := document.OpenFile(file)
	if !errors.Is(missing, fs.ErrNotExist) || file == a.settings.path {
		return content, missing
	}
	beside := filepath.Join(filepath.Dir(a.settings.path), filepath.Base(file))
	content, err := document.OpenFile(beside)
	switch {
	case err == nil:
		a.warn(fmt.Sprintf("reading %s in the place of %s", beside, file))
		return content, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case a.settings.offline:
		return nil, fmt.Errorf("%w; put a copy at %s", missing, beside)
	}
	content, err = a.openDeployed(ctx, file)
	if err != nil {
		return nil, fmt.Errorf("%w, and the deployed file cannot stand in: %w; put a copy at %s", missing, err, beside)
	}
	a.warn(fmt.Sprintf("reading the deployed file in the place of %s; to propose another, put it at %s", file, beside))
	return content, nil
}

func (a *app) openDeployed(ctx context.Context, file string) (io.ReadCloser, error) {
	if err := a.connect(); err != nil {
		return nil, err
	}
	deployment, err := a.client.Facts.Deployment(ctx, cmp.Or(a.settings.deployment, facts.DefaultDeployment))
	if err != nil {
		return nil, err
	}
	// A path that the configuration gives as a relative one is relative to that in the container too.
	relative, unrelated := filepath.Rel(filepath.Dir(a.settings.path), file)
	if unrelated == nil && filepath.IsLocal(relative) {
		file = filepath.Join(filepath.Dir(deployment.Flags.Path), relative)
	}
	return deployment.Open(ctx, file)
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
