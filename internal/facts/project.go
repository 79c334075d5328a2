package facts

import (
	"cmp"
	"context"
	"fmt"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/shoot"
)

// A Project is a person's access to one Gardener project. Its writes are server-side dry runs.
type Project struct {
	client.Client
	config.Gardener
}

// OfServers returns a Gatherer over Snapshots of KCP and the garden. Set many for a command about more than one Runtime.
func OfServers(ctx context.Context, kcp client.Client, namespace string, project Project, builder shoot.Builder, many bool) (Gatherer, error) {
	var wholeInKCP, wholeInGarden []string
	if many {
		wholeInKCP, wholeInGarden = []string{"Runtime", "GardenerCluster"}, []string{"Shoot", "ConfigMap"}
	}
	if builder.Config == nil {
		builder.Config = &config.Config{Converter: config.Converter{Gardener: project.Gardener}}
	}
	kcpSnapshot, gardenSnapshot := NewSnapshot(kcp, namespace, wholeInKCP...), NewSnapshot(project, project.Namespace(), wholeInGarden...)
	return New(kcpSnapshot, gardenSnapshot, builder, namespace), AddIndexes(ctx, kcpSnapshot, gardenSnapshot, builder.Features)
}

// ReadAhead has a Gatherer of OfServers list what it needs of a whole fleet, beside the Runtimes.
func (g Gatherer) ReadAhead(ctx context.Context) error {
	_, shootsErr := g.Shoot(ctx, "")
	_, loginsErr := kube.Peek[corev1.ConfigMap](ctx, g.Garden, g.project(), "")
	_, clustersErr := kube.Peek[kimv1.GardenerCluster](ctx, g.KCP, g.Namespace, "")
	return cmp.Or(shootsErr, loginsErr, clustersErr)
}

// KnowFleet saves a Gatherer of OfServers from listing the Runtimes again.
func (g Gatherer) KnowFleet(runtimes []kimv1.Runtime) error {
	snapshot, isSnapshot := g.KCP.(*Snapshot)
	if !isSnapshot {
		return nil
	}
	objects := make([]any, len(runtimes))
	for i := range runtimes {
		objects[i] = &runtimes[i]
	}
	return snapshot.Know("Runtime", objects)
}

// A Copy is what a Shoot says of its Runtime.
type Copy struct {
	// Shoot is slimmed.
	Shoot  *gardener.Shoot
	Header runtimecopy.Header
	// Runtime is as the garden has it. If it is nil, Problem says why.
	Runtime *kimv1.Runtime
	Problem string
}

// Copies reads those of the project's Shoots, in the order of their names. The Runtimes get the namespace.
func (p Project) Copies(ctx context.Context, namespace string, only ...client.ListOption) (copies []Copy, err error) {
	var parts corev1.ConfigMapList
	if err := p.List(ctx, &parts, client.InNamespace(p.Namespace()), client.HasLabels{runtimecopy.LabelShoot}); err != nil {
		return nil, fmt.Errorf("listing the ConfigMaps of large copies: %w", err)
	}
	err = kube.Each(ctx, p, &gardener.ShootList{}, func(live *gardener.Shoot) {
		copies = append(copies, readCopy(live, parts.Items, namespace))
		shoot.Slim(live)
	}, append(only, client.InNamespace(p.Namespace()))...)
	if err != nil {
		return nil, fmt.Errorf("listing the Shoots: %w", err)
	}
	return copies, nil
}

func readCopy(live *gardener.Shoot, parts []corev1.ConfigMap, namespace string) Copy {
	header, found := runtimecopy.Stored(live)
	if !found {
		return Copy{Shoot: live, Problem: "the garden has no copy of it"}
	}
	content, err := runtimecopy.Read(live, header, parts)
	if err != nil {
		return Copy{Shoot: live, Header: header, Problem: err.Error()}
	}
	return Copy{Shoot: live, Header: header, Runtime: content.Runtime(namespace, header.Name)}
}
