// Package cluster says what belongs inside a customer's cluster, and puts it there.
package cluster

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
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

const labelManagedBy = "reconciler.kyma-project.io/managed-by"

// The bindings and the provisioning info have the first label, and all else that is ours has the second.
var (
	managed  = map[string]string{labelManagedBy: kimv1.Manager}
	operated = map[string]string{kimv1.LabelManagedBy: kimv1.Manager}
)

var (
	scheme = runtime.NewScheme()
	mapper = kube.StaticMapper(
		[]schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("ConfigMap"), corev1.SchemeGroupVersion.WithKind("Secret"), deploymentKind, kymaKind, cacheConfigKind},
		[]schema.GroupVersionKind{corev1.SchemeGroupVersion.WithKind("Namespace"), rbacv1.SchemeGroupVersion.WithKind("ClusterRoleBinding"), openIDConnectKind, TrustBundleKind, accessReviewKind})
)

func init() {
	utilruntime.Must(appsv1.AddToScheme(scheme))
	utilruntime.Must(authorizationv1.AddToScheme(scheme))
	utilruntime.Must(corev1.AddToScheme(scheme))
	utilruntime.Must(rbacv1.AddToScheme(scheme))
}

// maxReply is the most that one reply of a cluster may hold. The customer decides what it answers.
const maxReply = 4 << 20

// Connection reaches one cluster, for one sync. It has no cache and makes no discovery requests.
type Connection struct {
	client.Client

	transport *http.Transport
	config    *rest.Config
	http      *http.Client
	dryRun    bool
	written   written

	// mu guards the two below, since discovery sends requests side by side.
	mu          sync.Mutex
	answered    bool
	unreachable error
}

// Connect makes no request yet. With dryRun, the connection reports writes instead of making them.
func Connect(credentials kubeconfig.Credentials, dryRun bool) (c *Connection, err error) {
	// A transport of our own: client-go would keep one for every certificate that it has seen.
	transport := &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSHandshakeTimeout:    5 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
		TLSClientConfig: &tls.Config{
			MinVersion: tls.VersionTLS12, RootCAs: credentials.Roots, Certificates: []tls.Certificate{credentials.Certificate},
		},
	}
	c = &Connection{
		transport: transport, dryRun: dryRun,
		config: &rest.Config{Host: credentials.Server, QPS: -1, WarningHandler: rest.NoWarnings{}},
	}
	// The customer runs what answers here, and must not be able to send us elsewhere.
	c.http = &http.Client{Transport: c, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	c.Client, err = c.newClient(mapper)
	return c, err
}

// RoundTrip limits the time and the size of a reply. If the first request gets none, the others fail at once.
func (c *Connection) RoundTrip(request *http.Request) (*http.Response, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unreachable != nil {
		return nil, c.unreachable
	}
	response, err := kube.WithDeadline(c.transport, kube.RequestTimeout).RoundTrip(request)
	if err != nil {
		if !c.answered {
			c.unreachable = err
		}
		return nil, err
	}
	c.answered = true
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if len(body) > maxReply {
		err = fmt.Errorf("the reply is larger than the limit of %d MiB", maxReply>>20)
	}
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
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
