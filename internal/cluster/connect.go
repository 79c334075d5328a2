// Package cluster says what belongs inside a customer's cluster, and puts it there.
package cluster

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	kimv1 "github.com/kyma-project/kim/api/v1"
	"github.com/kyma-project/kim/internal/kube"
	"github.com/kyma-project/kim/internal/kubeconfig"
)

// Namespace is Kyma's own inside a cluster.
const Namespace = "kyma-system"

// labelManagedBy marks the bindings and the provisioning info as ours.
const labelManagedBy = "reconciler.kyma-project.io/managed-by"

var managed = map[string]string{labelManagedBy: kimv1.Manager}

var (
	scheme = runtime.NewScheme()
	mapper = kube.StaticMapper(
		[]schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("ConfigMap"), corev1.SchemeGroupVersion.WithKind("Secret"), deploymentKind, kymaKind, cacheConfigKind},
		[]schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("Namespace"), rbacv1.SchemeGroupVersion.WithKind("ClusterRoleBinding"), openIDConnectKind, TrustBundleKind})
)

func init() {
	utilruntime.Must(appsv1.AddToScheme(scheme))
	utilruntime.Must(corev1.AddToScheme(scheme))
	utilruntime.Must(rbacv1.AddToScheme(scheme))
}

// Connection reaches one cluster, for one visit. It has no cache and makes no discovery requests.
type Connection struct {
	client.Client

	transport *http.Transport
	config    *rest.Config
	http      *http.Client
	dryRun    bool
}

// ConnectTo reads a kubeconfig from KCP itself, since the cache holds no credentials.
func ConnectTo(ctx context.Context, kcp client.Reader, key kimv1.SecretKey, dryRun bool) (*Connection, error) {
	var secret corev1.Secret
	if err := kcp.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name}, &secret); err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	credentials, err := kubeconfig.Parse(secret.Data[key.Key])
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig cannot be used: %w", err)
	}
	return connect(credentials, dryRun)
}

// connect makes no request yet. With dryRun, the connection reports writes instead of making them.
func connect(credentials kubeconfig.Credentials, dryRun bool) (c *Connection, err error) {
	// A transport of our own: client-go would keep one for every certificate that it has seen.
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSHandshakeTimeout: 5 * time.Second,
		TLSClientConfig: &tls.Config{
			MinVersion: tls.VersionTLS12, RootCAs: credentials.Roots, Certificates: []tls.Certificate{credentials.Certificate},
		},
	}
	c = &Connection{
		transport: transport, dryRun: dryRun,
		config: &rest.Config{Host: credentials.Server, QPS: -1, WarningHandler: rest.NoWarnings{}},
		http: &http.Client{
			Transport: kube.WithDeadline(transport, kube.RequestTimeout),
			// The customer runs what answers here, and must not be able to send us elsewhere.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	c.Client, err = c.newClient(mapper)
	return c, err
}

// discovering returns a client that asks the cluster about the kinds that it meets.
func (c *Connection) discovering() (client.Client, error) {
	return c.newClient(nil)
}

func (c *Connection) newClient(kinds meta.RESTMapper) (client.Client, error) {
	server, err := client.New(c.config, client.Options{Scheme: scheme, Mapper: kinds, HTTPClient: c.http})
	if err == nil && c.dryRun {
		server = kube.DryRun("cluster", server)
	}
	return server, err
}

// Close leaves no connection open.
func (c *Connection) Close() {
	c.transport.CloseIdleConnections()
}
