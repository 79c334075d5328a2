package incluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/cluster"
	"github.com/kyma-project/kim/internal/controller/fleet"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/shoot"
)

// Bootstrapper says where the runtime bootstrapper comes from and where it goes.
type Bootstrapper struct {
	// The names of its inputs in KCP. The last two may be empty.
	Manifests, Config, PullSecret, TrustBundle string
	// InCluster has the names of their copies.
	InCluster cluster.BootstrapperNames

	// current is made of each input's last good content. mu orders the changes to it.
	current atomic.Pointer[cluster.Bootstrapper]
	mu      sync.Mutex
}

// task is done when the bootstrapper's Deployment is ready.
func (b *Bootstrapper) task() Task {
	wanted := b.current.Load()
	return Task{Name: kimv1.TaskBootstrapper, Hash: shoot.Hash(wanted), Apply: func(ctx context.Context, c *cluster.Connection) error {
		if progress := wanted.Install(ctx, c); progress.Reason != kimv1.ReasonBootstrapperConfigured {
			return &kimv1.TaskError{Reason: progress.Reason, Message: progress.Message, Terminal: progress.Stuck}
		}
		return nil
	}}
}

// watch reads the inputs, and returns the sources of their changes. A bad input stops the start.
func (b *Bootstrapper) watch(ctx context.Context, mgr manager.Manager, kcp kube.Server) (sources []source.Source, err error) {
	b.current.Store(&cluster.Bootstrapper{Names: b.InCluster})
	for _, in := range b.inputs() {
		if in.name == "" {
			continue
		}
		object, _ := in.kind.DeepCopyObject().(client.Object)
		err = kcp.Direct.Get(ctx, client.ObjectKey{Namespace: kimv1.Namespace, Name: in.name}, object)
		if err == nil {
			_, err = b.take(in, object)
		}
		var watched cache.Cache
		if err == nil {
			watched, err = watchOne(ctx, mgr, in)
		}
		if err != nil {
			return nil, fmt.Errorf("the runtime bootstrapper's %s %s: %w", in.what, in.name, err)
		}
		sources = append(sources, kube.OnChange(watched, in.kind, b.onChange(in, kcp)))
	}
	return sources, nil
}

// watchOne makes a cache for one input. The main cache has no Secret that is not ours.
func watchOne(ctx context.Context, mgr manager.Manager, in input) (cache.Cache, error) {
	single, err := cache.New(mgr.GetConfig(), cache.Options{
		Scheme: mgr.GetScheme(), HTTPClient: mgr.GetHTTPClient(), Mapper: mgr.GetRESTMapper(),
		DefaultNamespaces:    map[string]cache.Config{kimv1.Namespace: {}},
		DefaultFieldSelector: fields.OneTermEqualSelector("metadata.name", in.name),
	})
	if err == nil {
		_, err = single.GetInformer(ctx, in.kind)
	}
	if err != nil {
		return nil, err
	}
	return single, errors.Join(mgr.Add(sideCache{single}), mgr.AddReadyzCheck("bootstrapper-"+in.what+"-"+in.name, kube.CacheFilled(single)))
}

// A sideCache runs on every replica, and no controller waits for it. If the manager
// knew it for a cache, it would start no controller at all until it is filled.
type sideCache struct{ manager.Runnable }

func (sideCache) NeedLeaderElection() bool {
	return false
}

// An input is an object in KCP that the bootstrapper is made of.
type input struct {
	what, name string
	kind       client.Object
	read       func(object client.Object, into *cluster.Bootstrapper) error
}

//nolint:forcetypeassert // Each function gets the kind beside it.
func (b *Bootstrapper) inputs() []input {
	bundle := &unstructured.Unstructured{}
	bundle.SetGroupVersionKind(cluster.TrustBundleKind)
	return []input{
		{"ConfigMap", b.Manifests, &corev1.ConfigMap{}, func(object client.Object, into *cluster.Bootstrapper) (err error) {
			const key = "manifests.yaml"
			text, ok := object.(*corev1.ConfigMap).Data[key]
			if !ok {
				return errors.New("it has no key " + key)
			}
			into.Manifests, err = cluster.ParseManifests(text, client.ObjectKey{Namespace: b.InCluster.Namespace, Name: b.InCluster.Deployment})
			if err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			return nil
		}},
		{"ConfigMap", b.Config, &corev1.ConfigMap{}, func(object client.Object, into *cluster.Bootstrapper) error {
			into.Config = object.(*corev1.ConfigMap).Data
			return nil
		}},
		{"Secret", b.PullSecret, &corev1.Secret{}, func(object client.Object, into *cluster.Bootstrapper) error {
			secret := object.(*corev1.Secret)
			if secret.Type != corev1.SecretTypeDockerConfigJson {
				return fmt.Errorf("its type is %s, not %s", secret.Type, corev1.SecretTypeDockerConfigJson)
			}
			into.PullSecret = &corev1.Secret{Type: secret.Type, Data: secret.Data}
			return nil
		}},
		{"ClusterTrustBundle", b.TrustBundle, bundle, func(object client.Object, into *cluster.Bootstrapper) (err error) {
			into.TrustBundle, _, err = unstructured.NestedStringMap(object.(*unstructured.Unstructured).Object, "spec")
			return err
		}},
	}
}

// take puts an input's content in force, unless it is bad.
func (b *Bootstrapper) take(in input, object client.Object) (changed bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	next := *b.current.Load()
	if err := in.read(object, &next); err != nil {
		return false, err
	}
	return shoot.Hash(b.current.Swap(&next)) != shoot.Hash(&next), nil
}

// onChange enqueues every Runtime. A change from before the start needs no event: the first reconcile
// finds that the record has another hash.
func (b *Bootstrapper) onChange(in input, kcp kube.Server) func(context.Context, kube.Change[client.Object], kube.Queue) {
	return func(ctx context.Context, c kube.Change[client.Object], queue kube.Queue) {
		changed, err := false, errors.New("it was deleted")
		if c.After != nil {
			changed, err = b.take(in, c.After)
		}
		if err != nil {
			log.FromContext(ctx).Error(err, "Ignoring an input of the runtime bootstrapper; its last good content stays in force", "kind", in.what, "name", in.name)
		}
		if !changed {
			return
		}
		var all kimv1.RuntimeList
		if err := kcp.Cache.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot list the Runtimes for a change of the runtime bootstrapper")
		}
		for i := range all.Items {
			kube.Enqueue(queue, all.Items[i].Name, fleet.PriorityOf(&all.Items[i]), 0)
		}
	}
}
