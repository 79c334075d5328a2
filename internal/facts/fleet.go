package facts

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/rollout"
	"github.com/kyma-project/kim/internal/runtimecopy"
	"github.com/kyma-project/kim/internal/view"
)

// Fleet gathers what the overview needs from the servers themselves. It reads the three long lists side
// by side, and only that of the Runtimes has to succeed.
func (g Gatherer) Fleet(ctx context.Context, lister Lister, selector string, filters view.Query, connect func(context.Context) (Project, error), now time.Time) (f view.FleetFacts, err error) {
	if _, err := ParseSelector(selector); err != nil {
		return f, err
	}
	var lists sync.WaitGroup
	lists.Go(func() { f.Kubeconfigs, f.KubeconfigsErr = g.kubeconfigs(ctx) })
	// Under a selector or a filter, the Shoots of all other Runtimes would look abandoned.
	if selector == "" && len(filters) == 0 {
		lists.Go(func() { f.Shoots, f.ShootsErr = shootMetadata(ctx, connect) })
	}
	f.Runtimes, _, err = lister.Brief(ctx, selector)
	lists.Wait()
	if err != nil {
		return f, err
	}
	f.Runtimes = slices.DeleteFunc(f.Runtimes, func(rt kimv1.Runtime) bool { return !filters.Matches(&rt) })
	f.Rollouts, f.RolloutsErr = g.Rollouts(ctx)
	if selector != "" || len(filters) > 0 {
		f.Rollouts = slices.DeleteFunc(f.Rollouts, func(r kimv1.RuntimeRollout) bool {
			return len(view.Where(f.Runtimes, rollout.NewObserver(&r, nil, now).Concerns)) == 0
		})
	}
	f.Calendars, f.CalendarsErr = g.Calendars(ctx)
	f.Inventory, f.InventoryErr = g.Inventory(ctx)
	f.Now = now
	return f, nil
}

func (g Gatherer) kubeconfigs(ctx context.Context) (map[string]kubeconfig.Stored, error) {
	byName, key := map[string]kubeconfig.Stored{}, kimv1.KubeconfigSecret("").Key
	err := kube.Each(ctx, g.KCP, &corev1.SecretList{}, func(secret *corev1.Secret) {
		byName[secret.Name] = kubeconfig.Inspect(secret, key)
	}, client.MatchingLabels{kimv1.LabelManagedBy: kimv1.Manager})
	return byName, err
}

// shootMetadata has all that says whose a Shoot is.
func shootMetadata(ctx context.Context, connect func(context.Context) (Project, error)) (map[string]*gardener.Shoot, error) {
	project, err := connect(ctx)
	if err != nil {
		return nil, err
	}
	empty := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: gardener.SchemeGroupVersion.String(), Kind: "ShootList"}}
	shoots := map[string]*gardener.Shoot{}
	err = kube.Each(ctx, project, empty, func(item *metav1.PartialObjectMetadata) {
		item.ManagedFields = nil
		shoots[item.Name] = &gardener.Shoot{ObjectMeta: item.ObjectMeta}
		runtimecopy.Slim(shoots[item.Name])
	}, client.InNamespace(project.Namespace()))
	if err != nil {
		return nil, fmt.Errorf("listing the Shoots: %w", err)
	}
	return shoots, nil
}
