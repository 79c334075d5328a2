package landscape

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// CRDs holds stand-ins for the APIs that other projects install.
//
//go:embed crds
var CRDs embed.FS

// Clusters gives each Shoot an API server. One takes seconds to start, so those of deleted Shoots are emptied and used again.
type Clusters struct {
	landscape *Landscape

	mu        sync.Mutex
	all, free []*Cluster
	byShoot   map[string]*Cluster

	sharedMu sync.Mutex
	shared   *Cluster
}

// Cluster is a Shoot's API server, reached as its administrator.
type Cluster struct {
	*Server

	// advertised is the address and the authority that kubeconfigs name.
	advertised *rest.Config
	proxy      *proxy
	spoiled    bool
}

// Of returns the cluster of a Shoot, or nil until the gardenlet has started on it.
func (c *Clusters) Of(shoot string) *Cluster {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byShoot[shoot]
}

// Spoil keeps a Shoot's cluster from being used again, because a test has left more in it than the operator does.
func (c *Clusters) Spoil(shoot string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byShoot[shoot].spoiled = true
}

func (c *Clusters) acquire(ctx context.Context, shoot string, shared bool) (cluster *Cluster, err error) {
	cluster = c.Of(shoot)
	if cluster != nil {
		return cluster, nil
	}
	if shared {
		c.sharedMu.Lock()
		defer c.sharedMu.Unlock()
		cluster = c.shared
	}
	if cluster == nil {
		cluster, err = c.take(ctx)
		if err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if shared {
		c.shared = cluster
	}
	if c.byShoot == nil {
		c.byShoot = map[string]*Cluster{}
	}
	c.byShoot[shoot] = cluster
	return cluster, nil
}

func (c *Clusters) take(ctx context.Context) (*Cluster, error) {
	c.mu.Lock()
	if last := len(c.free) - 1; last >= 0 {
		defer c.mu.Unlock()
		cluster := c.free[last]
		c.free = c.free[:last]
		return cluster, nil
	}
	c.mu.Unlock()

	l := c.landscape
	server, err := l.StartServer(func(s *envtest.APIServer) {
		s.Authn = l.authority
		s.Configure().Set("feature-gates", "ClusterTrustBundle=true").Set("runtime-config", "certificates.k8s.io/v1beta1/clustertrustbundles=true")
		// Hardly anything watches a cluster. Without a cache for each kind, it starts sooner and costs less while idle.
		s.Configure().Set("watch-cache", "false")
	})
	if err != nil {
		return nil, fmt.Errorf("starting a cluster: %w", err)
	}
	cluster := &Cluster{Server: server, advertised: server.Config}
	if l.options.Intercept {
		cluster.proxy, err = l.startProxy(Customer, server.Config)
		if err == nil {
			cluster.advertised = cluster.proxy.config()
		}
	}
	c.mu.Lock()
	c.all = append(c.all, cluster)
	c.mu.Unlock()
	return cluster, errors.Join(err, server.Create(ctx, gardenerAdmins()), cluster.InstallOIDC(ctx))
}

// InstallOIDC does what Gardener's OIDC extension would.
func (c *Cluster) InstallOIDC(ctx context.Context) error {
	return c.ApplyFiles(ctx, CRDs, "crds/openidconnect.yaml")
}

func gardenerAdmins() *rbacv1.ClusterRoleBinding {
	return &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: "gardener.cloud:admins", Labels: map[string]string{"kubernetes.io/bootstrapping": "landscape"}},
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects: []rbacv1.Subject{
			{Kind: rbacv1.GroupKind, Name: "gardener.cloud:system:admins"},
			{Kind: rbacv1.GroupKind, Name: "gardener.cloud:project:admins"},
		},
	}
}

func (c *Clusters) release(ctx context.Context, shoot string) error {
	c.mu.Lock()
	cluster := c.byShoot[shoot]
	delete(c.byShoot, shoot)
	keep := cluster == nil || cluster == c.shared
	spoiled := cluster != nil && cluster.spoiled
	c.mu.Unlock()
	if keep {
		return nil
	}
	reusable := !spoiled && cluster.wipe(ctx) == nil

	c.mu.Lock()
	if reusable {
		c.free = append(c.free, cluster)
	} else {
		c.all = slices.DeleteFunc(c.all, func(other *Cluster) bool { return other == cluster })
	}
	c.mu.Unlock()
	if reusable {
		return nil
	}
	return cluster.shutDown()
}

// wipe removes what the operator puts in a cluster. There is no controller manager to empty a namespace.
func (c *Cluster) wipe(ctx context.Context) error {
	logins := &unstructured.Unstructured{}
	logins.SetAPIVersion("authentication.gardener.cloud/v1alpha1")
	logins.SetKind("OpenIDConnect")
	added, err := labels.Parse("!kubernetes.io/bootstrapping")
	err = errors.Join(err, c.DeleteAllOf(ctx, logins), c.DeleteAllOf(ctx, &rbacv1.ClusterRoleBinding{}, client.MatchingLabelsSelector{Selector: added}))
	return errors.Join(err, c.RemoveNamespace(ctx, "kyma-system", &corev1.ConfigMap{}, &corev1.Secret{}, &appsv1.Deployment{}))
}

// RemoveNamespace stands in for the controller manager: it deletes the given kinds in a namespace, and then the namespace.
func (s *Server) RemoveNamespace(ctx context.Context, name string, kinds ...client.Object) (err error) {
	for _, kind := range kinds {
		err = errors.Join(err, s.DeleteAllOf(ctx, kind, client.InNamespace(name)))
	}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	return errors.Join(err, client.IgnoreNotFound(s.Delete(ctx, namespace)), func() error {
		if err := s.Get(ctx, client.ObjectKeyFromObject(namespace), namespace); err != nil {
			return client.IgnoreNotFound(err)
		}
		namespace.Spec.Finalizers = nil
		return s.SubResource("finalize").Update(ctx, namespace)
	}())
}

func (c *Cluster) shutDown() error {
	if c.proxy != nil {
		c.proxy.close()
	}
	return c.Stop()
}

func (c *Clusters) stop() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var all errgroup.Group
	for _, cluster := range c.all {
		all.Go(cluster.shutDown)
	}
	return all.Wait()
}
