package fleet

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
)

// SourcesOfSeeds are the events for a ConfigMap in KCP that follows the Seeds and the CloudProfiles.
func (f Fleet) SourcesOfSeeds(name string) []source.Source {
	return append(f.SourcesOfConfigMap(name), f.Garden.OnSeedChange(func(queue kube.Queue) { queue.Add(kube.Request(name)) })...)
}

// SourcesOfConfigMap are the start, and each change of a ConfigMap in KCP.
func (f Fleet) SourcesOfConfigMap(name string) []source.Source {
	refresh := func(queue kube.Queue) { queue.Add(kube.Request(name)) }
	return []source.Source{
		source.Func(func(_ context.Context, queue kube.Queue) error {
			refresh(queue)
			return nil
		}),
		kube.OnChange(f.KCP.Cache, &corev1.ConfigMap{}, func(_ context.Context, c kube.Change[*corev1.ConfigMap], queue kube.Queue) {
			if c.Object.Name == name {
				refresh(queue)
			}
		}),
	}
}

// Publish puts keys in a ConfigMap in KCP. Other keys are not ours.
func (f Fleet) Publish(ctx context.Context, name string, data map[string]string) error {
	live, err := kube.Find[corev1.ConfigMap](ctx, f.KCP.Client, kimv1.Namespace, name)
	switch {
	case err != nil:
		return err
	case live == nil:
		return f.KCP.Client.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: kimv1.Namespace, Name: name}, Data: data})
	}
	return kube.Edit(ctx, f.KCP.Client, live, func() { live.Data = labels.Merge(live.Data, data) })
}
