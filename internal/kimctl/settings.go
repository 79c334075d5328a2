package kimctl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// settings say where the operator's configuration and flags come from. What the user does not give is
// taken from the operator's Deployment, so that a preview is about the operator that runs.
type settings struct {
	path, deployment string
	// args are flags of the manager, which win over the Deployment's.
	args []string
	// offline keeps KCP out of it.
	offline bool

	loaded *shoot.Builder
}

func (a *app) bindManagerFlags(command *cobra.Command) {
	command.Flags().StringArrayVar(&a.settings.args, "manager-flag", nil, "A flag of the manager to assume, such as --manager-flag=api-server-acl-enabled=true; can be repeated")
}

// parseManagerFlags reads those of the manager's flags that bear on a Shoot. The given ones win over the deployed.
func parseManagerFlags(deployed, given []string) (flags config.Flags, err error) {
	declared, set := flag.NewFlagSet("manager", flag.ContinueOnError), pflag.NewFlagSet("manager", pflag.ContinueOnError)
	flags.Bind(declared)
	set.AddGoFlagSet(declared)
	set.ParseErrorsAllowlist.UnknownFlags = true
	deployed = slices.Clone(deployed)
	for i, arg := range deployed {
		if strings.HasPrefix(arg, "-") { // The manager takes one dash as well as two.
			deployed[i] = "--" + strings.TrimLeft(arg, "-")
		}
	}
	if err := set.Parse(deployed); err != nil {
		return flags, fmt.Errorf("the arguments of the operator's Deployment: %w", err)
	}
	set.ParseErrorsAllowlist.UnknownFlags = false
	for _, arg := range given {
		if err := set.Parse([]string{"--" + strings.TrimLeft(arg, "-")}); err != nil {
			var known []string
			set.VisitAll(func(f *pflag.Flag) { known = append(known, f.Name) })
			return flags, fmt.Errorf("--manager-flag: %w; these bear on a Shoot: %s", err, strings.Join(known, ", "))
		}
	}
	return flags, nil
}

// builder is the operator's.
func (a *app) builder(ctx context.Context) (shoot.Builder, error) {
	s := &a.settings
	if s.loaded != nil {
		return *s.loaded, nil
	}
	pod, manager, err := a.deployedManager(ctx)
	switch {
	case err != nil && s.path == "":
		return shoot.Builder{}, fmt.Errorf("%w; pass --config, or its name in --deployment", err)
	case err != nil && !s.offline:
		a.err.line("warning: assuming the manager's default flags: %s", err)
	}
	flags, err := parseManagerFlags(slices.Concat(manager.Command, manager.Args), s.args)
	if err != nil {
		return shoot.Builder{}, err
	}
	builder := shoot.Builder{Features: flags.Features}
	if s.path != "" {
		var unknown []config.UnknownKey
		builder.Config, unknown, err = config.Load(s.path)
		for _, key := range unknown {
			a.err.line("warning: %s: ignoring the unknown key %s", key.File, key.Key)
		}
	} else {
		builder.Config, err = a.mountedConfig(ctx, pod, manager, flags.Path)
	}
	if err != nil {
		return shoot.Builder{}, err
	}
	project := &builder.Config.Gardener.ProjectName
	*project = cmp.Or(a.project, *project, flags.Project)
	s.loaded = &builder
	return builder, nil
}

func (a *app) deployedManager(ctx context.Context) (pod corev1.PodSpec, manager corev1.Container, err error) {
	if a.settings.offline {
		return pod, manager, errors.New("this command does not look at the operator's Deployment")
	}
	if err := a.connect(); err != nil {
		return pod, manager, err
	}
	deployment, err := kube.Find[appsv1.Deployment](ctx, a.kcp, a.namespace, a.settings.deployment)
	if err != nil {
		return pod, manager, fmt.Errorf("reading the operator's Deployment: %w", err)
	}
	if deployment == nil {
		return pod, manager, fmt.Errorf("the operator's Deployment %s/%s does not exist", a.namespace, a.settings.deployment)
	}
	pod = deployment.Spec.Template.Spec
	return pod, pod.Containers[max(0, slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == "manager" }))], nil
}

// mountedConfig loads the configuration as the manager finds it in its container.
func (a *app) mountedConfig(ctx context.Context, pod corev1.PodSpec, manager corev1.Container, path string) (*config.Config, error) {
	c, _, err := config.LoadFrom(path, func(file string) (io.ReadCloser, error) {
		name, key := mountedAt(pod, manager, file)
		if name == "" {
			return nil, fmt.Errorf("%s is not from a ConfigMap", file)
		}
		configMap, err := kube.Find[corev1.ConfigMap](ctx, a.kcp, a.namespace, name)
		if err != nil {
			return nil, err
		}
		if configMap != nil {
			if text, ok := configMap.Data[key]; ok {
				return io.NopCloser(strings.NewReader(text)), nil
			}
			if raw, ok := configMap.BinaryData[key]; ok {
				return io.NopCloser(bytes.NewReader(raw)), nil
			}
		}
		return nil, fmt.Errorf("found no key %s in the ConfigMap %s", key, name)
	})
	if err != nil {
		return nil, fmt.Errorf("the configuration of the Deployment %s: %w; pass --config", a.settings.deployment, err)
	}
	return c, nil
}

// mountedAt returns the ConfigMap and the key that a container sees as a file, or nothing.
func mountedAt(pod corev1.PodSpec, container corev1.Container, file string) (name, key string) {
	for _, mount := range container.VolumeMounts {
		below, err := filepath.Rel(mount.MountPath, file)
		i := slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name && v.ConfigMap != nil })
		if err != nil || !filepath.IsLocal(below) || i < 0 {
			continue
		}
		source, path := pod.Volumes[i].ConfigMap, filepath.Join(mount.SubPath, below)
		if len(source.Items) == 0 && filepath.Base(path) == path {
			name, key = source.Name, path
		}
		for _, item := range source.Items {
			if item.Path == path {
				name, key = source.Name, item.Key
			}
		}
	}
	return name, key
}
