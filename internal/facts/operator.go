package facts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
)

// DefaultDeployment is the name that our manifests give the operator's Deployment.
const DefaultDeployment = "kim"

// Operator is what the operator runs with.
type Operator struct {
	Flags config.Flags
	// Config is read only when it is asked for, since a person may bring a file of their own.
	Config func(context.Context) (*config.Config, error)
	// Digest is the operator's own for a published configuration, and otherwise empty.
	Digest string
}

// Operator takes what the operator has published. For one that publishes nothing, as the old operator and a dry run, it reads the Deployment.
func (g Gatherer) Operator(ctx context.Context, deployment string) (Operator, error) {
	if deployment != "" {
		return g.deployed(ctx, deployment)
	}
	published, err := g.published(ctx)
	// A role of a person's own may allow only the Deployment.
	if err != nil && !apierrors.IsForbidden(err) {
		return Operator{}, fmt.Errorf("reading the operator's configuration: %w", err)
	}
	if published == nil {
		return g.deployed(ctx, DefaultDeployment)
	}
	flags := config.DefaultFlags()
	flags.Features = published.Features
	return Operator{Flags: flags, Digest: published.Digest, Config: func(context.Context) (*config.Config, error) { return &published.Config, nil }}, nil
}

// published is nil unless the operator that runs has published one. After a rollback to a release
// that publishes none, the inventory has another version than the ConfigMap that was left behind.
func (g Gatherer) published(ctx context.Context) (*config.Published, error) {
	stored, err := kube.Peek[corev1.ConfigMap](ctx, g.KCP, g.Namespace, config.PublishedName)
	if stored == nil {
		return nil, err
	}
	published, err := config.ReadPublished(stored.Data)
	if published == nil {
		return nil, err
	}
	offered, err := g.Inventory(ctx)
	switch {
	case errors.Is(err, ErrNoInventory):
	case err != nil:
		return nil, err
	case offered.OperatorVersion != published.OperatorVersion:
		return nil, nil
	}
	return published, nil
}

func (g Gatherer) deployed(ctx context.Context, name string) (Operator, error) {
	deployment, err := kube.Find[appsv1.Deployment](ctx, g.KCP, g.Namespace, name)
	if err != nil {
		return Operator{}, fmt.Errorf("reading the operator's Deployment: %w", err)
	}
	if deployment == nil {
		return Operator{}, fmt.Errorf("the operator's Deployment %s/%s does not exist", g.Namespace, name)
	}
	pod := deployment.Spec.Template.Spec
	manager := pod.Containers[max(0, slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == "manager" }))]
	flags, err := config.FlagsOf(slices.Concat(manager.Command, manager.Args))
	if err != nil {
		return Operator{}, fmt.Errorf("the arguments of the operator's Deployment: %w", err)
	}
	return Operator{Flags: flags, Config: func(ctx context.Context) (*config.Config, error) {
		loaded, err := g.mountedConfig(ctx, pod, manager, flags.Path)
		if err != nil {
			return nil, fmt.Errorf("the configuration of the Deployment %s: %w; pass --config", name, err)
		}
		return loaded, nil
	}}, nil
}

// mountedConfig loads the configuration as the manager finds it in its container.
func (g Gatherer) mountedConfig(ctx context.Context, pod corev1.PodSpec, manager corev1.Container, path string) (*config.Config, error) {
	c, _, err := config.LoadFrom(path, func(file string) (io.ReadCloser, error) {
		name, key := mountedAt(pod, manager, file)
		if name == "" {
			return nil, fmt.Errorf("%s is not from a ConfigMap", file)
		}
		configMap, err := kube.Find[corev1.ConfigMap](ctx, g.KCP, g.Namespace, name)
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
	return c, err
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
