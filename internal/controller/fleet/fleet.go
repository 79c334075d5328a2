// Package fleet finds the objects that belong together in the caches, for all controllers.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"time"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/config"
	"github.com/kyma-project/kim/internal/garden"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
	"github.com/kyma-project/kim/internal/ownership"
	"github.com/kyma-project/kim/internal/shoot"
)

// The field indexes of Runtimes, GardenerClusters and kubeconfig Secrets. GardenerClusters are named by their ID.
const (
	ByID    = "runtimeID"
	ByShoot = "shootName"
)

// Fleet is what every controller works with.
type Fleet struct {
	KCP    kube.Server
	Garden *garden.Garden
	Clock  clock.PassiveClock
	// DryRun says that the clients only report their writes.
	DryRun bool
}

// AddIndexes must be called once, before the controllers are added.
func (f Fleet) AddIndexes(ctx context.Context) error {
	return errors.Join(
		kube.Index(ctx, f.KCP.Cache, &kimv1.Runtime{}, ByID, (*kimv1.Runtime).ID),
		kube.Index(ctx, f.KCP.Cache, &kimv1.Runtime{}, ByShoot, func(rt *kimv1.Runtime) string { return rt.Spec.Shoot.Name }),
		kube.Index(ctx, f.KCP.Cache, &kimv1.Runtime{}, byBatch, batchOf),
		kube.Index(ctx, f.KCP.Cache, &kimv1.GardenerCluster{}, ByShoot, func(c *kimv1.GardenerCluster) string { return c.Spec.Shoot.Name }),
		kube.Index(ctx, f.KCP.Cache, &corev1.Secret{}, ByID, func(s *corev1.Secret) string { return s.Labels[kimv1.LabelClusterName] }),
	)
}

// Runtimes lists those with a value in an index.
func (f Fleet) Runtimes(ctx context.Context, index, value string) ([]kimv1.Runtime, error) {
	var list kimv1.RuntimeList
	err := f.KCP.Cache.List(ctx, &list, client.MatchingFields{index: value})
	return list.Items, err
}

// byBatch parts the Runtimes into batches of about the same size.
const byBatch, batches = "batch", 32

func batchOf(rt *kimv1.Runtime) string {
	return strconv.Itoa(int(crc32.ChecksumIEEE([]byte(rt.Name)) % batches))
}

// EachRuntime goes through the whole fleet, in no order. One list would copy all of it at once, which
// takes 150 MiB for 10,000 Runtimes, so the caller should keep only what it needs.
func (f Fleet) EachRuntime(ctx context.Context, do func(*kimv1.Runtime) error) error {
	for batch := range batches {
		runtimes, err := f.Runtimes(ctx, byBatch, strconv.Itoa(batch))
		for i := 0; i < len(runtimes) && err == nil; i++ {
			err = do(&runtimes[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ForEach is Runtimes for an event handler, which can only log an error.
func (f Fleet) ForEach(ctx context.Context, index, value string, do func(*kimv1.Runtime)) {
	runtimes, err := f.Runtimes(ctx, index, value)
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot find the Runtimes for an event", "index", index, "value", value)
	}
	for i := range runtimes {
		do(&runtimes[i])
	}
}

// Enqueue asks for a reconcile of the Runtimes with a value in an index.
func (f Fleet) Enqueue(ctx context.Context, queue kube.Queue, index, value string, delay time.Duration) {
	f.ForEach(ctx, index, value, func(rt *kimv1.Runtime) { kube.Enqueue(queue, rt.Name, PriorityOf(rt), delay) })
}

// PriorityOf puts a Runtime that somebody waits for before one that is settled, or that a rollout updates.
func PriorityOf(rt *kimv1.Runtime) kube.Priority {
	if rt.Settled() || rt.InRollout() {
		return kube.Background
	}
	return kube.UnderWay
}

// Evidence gathers what bears on the ownership of a Runtime's Shoot. It reads the Shoots through the reader,
// and leaves them out if that is nil.
func (f Fleet) Evidence(ctx context.Context, rt *kimv1.Runtime, shoots client.Reader) (e ownership.Evidence, err error) {
	claimOf := func(rt *kimv1.Runtime) (claim ownership.Claim, err error) {
		claim.Runtime = rt
		if shoots != nil {
			claim.Shoot, err = kube.Find[gardener.Shoot](ctx, shoots, f.Garden.Namespace, rt.Spec.Shoot.Name)
			if err == nil {
				claim.Shoot = f.Garden.Written.Latest(rt.Spec.Shoot.Name, claim.Shoot)
			}
		}
		return claim, err
	}
	e.Claim, err = claimOf(rt)
	if err != nil {
		return e, err
	}
	sameID, idErr := f.Runtimes(ctx, ByID, rt.ID())
	sameShoot, shootErr := f.Runtimes(ctx, ByShoot, rt.Spec.Shoot.Name)
	if err := errors.Join(idErr, shootErr); err != nil {
		return e, err
	}
	for _, listed := range slices.Concat(sameID, sameShoot) {
		if listed.Name == rt.Name {
			continue
		}
		// A list may lack the finalizer that another worker has just added; a get does not.
		other, err := kube.Find[kimv1.Runtime](ctx, f.KCP.Client, listed.Namespace, listed.Name)
		if other != nil {
			var claim ownership.Claim
			claim, err = claimOf(other)
			e.Others = append(e.Others, claim)
		}
		if err != nil {
			return e, err
		}
	}
	e.Cluster, err = kube.Find[kimv1.GardenerCluster](ctx, f.KCP.Client, kimv1.Namespace, rt.ID())
	return e, err
}

// HasKubeconfig tells whether the Runtime's Secret holds a kubeconfig that is good for its Shoot.
func (f Fleet) HasKubeconfig(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) (bool, error) {
	target := kimv1.KubeconfigSecret(rt.ID())
	secret, err := kube.Find[corev1.Secret](ctx, f.KCP.Client, target.Namespace, target.Name)
	return kubeconfig.Situation{Stored: kubeconfig.Inspect(secret, target.Key), Shoot: live, Now: f.Clock.Now()}.Unusable() == "", err
}

// ACLAddresses reads the addresses that every ACL admits. They are nil while that feature is off.
func (f Fleet) ACLAddresses(ctx context.Context, builder shoot.Builder) ([]string, error) {
	if !builder.ACL {
		return nil, nil
	}
	name := builder.Config.Kubernetes.KubeAPIServer.ACL.ConfigMapName
	var configMap corev1.ConfigMap
	if err := f.KCP.Cache.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: name}, &configMap); err != nil {
		return nil, err
	}
	cidrs, err := config.OperatorCIDRs(configMap.Data)
	if err != nil {
		return nil, fmt.Errorf("ConfigMap %s: %w", name, err)
	}
	return cidrs, nil
}

// Info is the provisioning info of a Runtime's cluster.
func (f Fleet) Info(ctx context.Context, rt *kimv1.Runtime, live *gardener.Shoot) (cluster.Info, error) {
	seed, err := kube.Find[gardener.Seed](ctx, f.Garden.Cache, "", ptr.Deref(live.Spec.SeedName, ""))
	return cluster.InfoOf(rt, live, ptr.Deref(seed, gardener.Seed{}).Spec.Provider.Region), err
}

// +kubebuilder:rbac:groups="",resources=namespaces,resourceNames=kcp-system,verbs=get
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=runtimes.infrastructuremanager.kyma-project.io;gardenerclusters.infrastructuremanager.kyma-project.io,verbs=get

// Uninstalling tells whether the objects of a resource go only because their CRD or their namespace does.
func (f Fleet) Uninstalling(ctx context.Context, resource string) (bool, error) {
	for name, kind := range map[string]schema.GroupVersionKind{
		kimv1.Namespace: corev1.SchemeGroupVersion.WithKind("Namespace"),
		resource + "." + kimv1.GroupVersion.Group: {Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"},
	} {
		container := &metav1.PartialObjectMetadata{}
		container.SetGroupVersionKind(kind)
		if err := f.KCP.Direct.Get(ctx, client.ObjectKey{Name: name}, container); err != nil || container.DeletionTimestamp != nil {
			return client.IgnoreNotFound(err) == nil, client.IgnoreNotFound(err)
		}
	}
	return false, nil
}
