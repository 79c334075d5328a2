package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"testing/fstest"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/kyma-project/kim/config"
	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/test/landscape"
)

// ServiceRange is that of every partition. It lies outside the tenants' VPCs.
const ServiceRange = "10.96.0.0/16"

// Partition is an administrator's client of one API server.
type Partition struct {
	*landscape.Server

	Name string
	// Kubeconfig is the administrator's file. It leads through the aggregator, if the partition has one.
	Kubeconfig string
	Aggregator *Program
	// Aggregated is the administrator's client of the aggregator.
	Aggregated *landscape.Server

	lab *Lab
}

func (l *Lab) startPartition(name string) (*Partition, error) {
	server, err := l.launcher.StartServer(func(s *envtest.APIServer) { s.Configure().Set("service-cluster-ip-range", ServiceRange) })
	if err != nil {
		return nil, fmt.Errorf("starting the API server of %s: %w", name, err)
	}
	l.onStop(server.Stop)
	p := &Partition{Server: server, Name: name, Kubeconfig: filepath.Join(l.Dir, name+".kubeconfig"), lab: l}
	return p, server.WriteKubeconfig(p.Kubeconfig)
}

// apply takes files in config/mizar, whose text edit may change first.
func (p *Partition) apply(ctx context.Context, edit func(string) string, patterns ...string) error {
	for _, pattern := range patterns {
		pattern = path.Join("mizar", pattern)
		var files fs.FS = config.Files
		if edit != nil {
			text, err := config.Files.ReadFile(pattern)
			if err != nil {
				return err
			}
			files = fstest.MapFS{pattern: {Data: []byte(edit(string(text)))}}
		}
		if err := p.ApplyFiles(ctx, files, pattern); err != nil {
			return err
		}
	}
	return nil
}

// NewAccount makes a ServiceAccount with the ClusterRoles, and returns its way to the server.
func (p *Partition) NewAccount(ctx context.Context, server *rest.Config, name string, roles ...string) (*rest.Config, error) {
	err := p.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: api.SystemNamespace, Name: name}})
	for _, role := range roles {
		err = errors.Join(err, p.Create(ctx, &rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{GenerateName: name + "-"}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: role},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: api.SystemNamespace, Name: name}},
		}))
	}
	if err != nil {
		return nil, err
	}
	return p.As(ctx, server, api.SystemNamespace, name)
}

// As returns a ServiceAccount's way to the server, which is the partition's API server or stands in front of it.
func (p *Partition) As(ctx context.Context, server *rest.Config, namespace, account string) (*rest.Config, error) {
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(30 * 24 * 3600))}}
	err := p.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: account}}, token)
	restricted := rest.AnonymousClientConfig(server)
	restricted.BearerToken = token.Status.Token
	return restricted, err
}

func (p *Partition) kubeconfigFor(ctx context.Context, server *rest.Config, namespace, account string) (string, error) {
	restricted, err := p.As(ctx, server, namespace, account)
	if err != nil {
		return "", err
	}
	return p.lab.WriteKubeconfig(restricted)
}

// WriteKubeconfig returns the path of a new file.
func (l *Lab) WriteKubeconfig(config *rest.Config) (string, error) {
	dir, err := os.MkdirTemp(l.Dir, "account-")
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "kubeconfig")
	return file, (&landscape.Server{Config: config}).WriteKubeconfig(file)
}

// ResourcePartition holds Nodes.
type ResourcePartition struct {
	*Partition

	// Link carries the aggregators' requests.
	Link *Link
	// Linked is the administrator's way through the Link.
	Linked *rest.Config

	aggregatorKubeconfig string
}

// StartResourcePartition starts one that no aggregator knows yet.
func (l *Lab) StartResourcePartition(ctx context.Context, name string) (*ResourcePartition, error) {
	partition, err := l.startPartition(name)
	if err != nil {
		return nil, err
	}
	return newResourcePartition(ctx, partition)
}

func newResourcePartition(ctx context.Context, partition *Partition) (*ResourcePartition, error) {
	r := &ResourcePartition{Partition: partition}
	server, err := url.Parse(r.Config.Host)
	if err := errors.Join(err, r.apply(ctx, nil, "resource-partition.yaml")); err != nil {
		return nil, err
	}
	r.Link, err = newLink(server.Host)
	if err != nil {
		return nil, err
	}
	r.lab.onStop(r.Link.listener.Close)
	r.Linked = rest.CopyConfig(r.Config)
	r.Linked.Host = "https://" + r.Link.listener.Addr().String()
	r.aggregatorKubeconfig, err = r.kubeconfigFor(ctx, r.Linked, api.SystemNamespace, "aggregator")
	return r, err
}

// NewAggregator returns a program that is not started, and the anonymous way to it. server leads to the partition's API server.
func (p *Partition) NewAggregator(ctx context.Context, server *rest.Config, resources ...*ResourcePartition) (*Program, *rest.Config, error) {
	if err := p.apply(ctx, nil, "aggregator.yaml"); err != nil {
		return nil, nil, err
	}
	kubeconfig, kubeconfigErr := p.kubeconfigFor(ctx, server, api.SystemNamespace, "aggregator")
	certs, err := p.lab.Authority.Loopback()
	if err := errors.Join(kubeconfigErr, err); err != nil {
		return nil, nil, err
	}
	args := []string{"aggregator", "--kubeconfig", kubeconfig, "--cert-dir", certs}
	for _, r := range resources {
		args = append(args, "--resource-partition="+r.Name+"="+r.aggregatorKubeconfig)
	}
	return p.aggregatorWith(args)
}

func (p *Partition) aggregatorWith(args []string) (*Program, *rest.Config, error) {
	address, addressErr := landscape.FreeAddress()
	metrics, err := landscape.FreeAddress()
	args = append(args, "--bind-address", address, "--metrics-bind-address", metrics)
	return &Program{lab: p.lab, name: p.Name + "-aggregator", binary: "mizar", args: args, metrics: metrics, probe: metrics},
		&rest.Config{Host: "https://" + address, TLSClientConfig: rest.TLSClientConfig{CAData: p.lab.Authority.PEM}}, errors.Join(addressErr, err)
}

func (l *Lab) startAggregator(ctx context.Context, p *Partition) error {
	program, anonymous, err := p.NewAggregator(ctx, p.Config, l.Resources...)
	if err != nil {
		return err
	}
	return p.runAggregator(ctx, program, anonymous)
}

func (p *Partition) runAggregator(ctx context.Context, program *Program, anonymous *rest.Config) error {
	p.Aggregator = program
	administrator, err := p.NewAccount(ctx, anonymous, "administrator", "cluster-admin")
	if err := errors.Join(err, program.Start(ctx)); err != nil {
		return err
	}
	p.Aggregated, err = landscape.NewServer(administrator)
	if err != nil {
		return err
	}
	return p.Aggregated.WriteKubeconfig(p.Kubeconfig)
}
