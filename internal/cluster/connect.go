// Package cluster says what belongs inside a customer's cluster, and puts it there.
package cluster

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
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
		[]schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("ConfigMap"), corev1.SchemeGroupVersion.WithKind("Secret")},
		[]schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("Namespace"), rbacv1.SchemeGroupVersion.WithKind("ClusterRoleBinding"), openIDConnectKind})
)

func init() {
	utilruntime.Must(corev1.AddToScheme(scheme))
	utilruntime.Must(rbacv1.AddToScheme(scheme))
}

// Connection reaches one cluster, for one visit. It has no cache and makes no discovery requests.
type Connection struct {
	client.Client

	transport *http.Transport
}

// Connect makes no request yet. With dryRun, the connection reports writes instead of making them.
func Connect(data []byte, dryRun bool) (*Connection, error) {
	credentials, err := kubeconfig.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("the kubeconfig cannot be used: %w", err)
	}
	// A transport of our own: client-go would keep one for every certificate that it has seen.
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSHandshakeTimeout: 5 * time.Second,
		TLSClientConfig: &tls.Config{
			MinVersion: tls.VersionTLS12, RootCAs: credentials.Roots, Certificates: []tls.Certificate{credentials.Certificate},
		},
	}
	c, err := client.New(&rest.Config{Host: credentials.Server, QPS: -1, WarningHandler: rest.NoWarnings{}}, client.Options{
		Scheme: scheme, Mapper: mapper,
		HTTPClient: &http.Client{
			Transport: kube.WithDeadline(transport, kube.RequestTimeout),
			// The customer runs what answers here, and must not be able to send us elsewhere.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	})
	if err != nil {
		return nil, err
	}
	if dryRun {
		c = kube.DryRun("cluster", c)
	}
	return &Connection{Client: c, transport: transport}, nil
}

// Close leaves no connection open.
func (c *Connection) Close() {
	c.transport.CloseIdleConnections()
}
