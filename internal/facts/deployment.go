package facts

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
)

// A Deployment is what the operator's gives the manager: its flags and its files.
type Deployment struct {
	Flags config.Flags

	g       Gatherer
	pod     corev1.PodSpec
	manager corev1.Container
}

// Deployment reads the operator's.
func (g Gatherer) Deployment(ctx context.Context, name string) (Deployment, error) {
	deployment, err := kube.Find[appsv1.Deployment](ctx, g.KCP, g.Namespace, name)
	if err != nil {
		return Deployment{}, fmt.Errorf("reading the operator's Deployment: %w", err)
	}
	if deployment == nil {
		return Deployment{}, fmt.Errorf("the operator's Deployment %s/%s does not exist", g.Namespace, name)
	}
	pod := deployment.Spec.Template.Spec
	manager := pod.Containers[max(0, slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == "manager" }))]
	flags, err := config.FlagsOf(slices.Concat(manager.Command, manager.Args))
	if err != nil {
		return Deployment{}, fmt.Errorf("the arguments of the operator's Deployment: %w", err)
	}
	return Deployment{Flags: flags, g: g, pod: pod, manager: manager}, nil
}

// Open reads a file that the manager's container has from a ConfigMap.
func (d Deployment) Open(ctx context.Context, file string) (io.ReadCloser, error) {
	name, key := mountedAt(d.pod, d.manager, file)
	if name == "" {
		return nil, fmt.Errorf("%s is not from a ConfigMap", file)
	}
	configMap, err := kube.Find[corev1.ConfigMap](ctx, d.g.KCP, d.g.Namespace, name)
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
