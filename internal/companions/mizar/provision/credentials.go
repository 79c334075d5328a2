package provision

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"path"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kyma-project/kim/internal/companions/mizar/api"
	"github.com/kyma-project/kim/internal/companions/mizar/authority"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// resourcesDir keeps a resource partition's files apart from own.kubeconfig, whatever the partition's name is.
const resourcesDir = "resource-partitions"

// clientCertDir has the certificate that names the tenant to the daemons.
const clientCertDir = "tenant/tls"

func (c *creation) issueCertificates(context.Context) error {
	c.expiresAt(c.Authority.Certificate().NotAfter)
	for dir, template := range map[string]x509.Certificate{
		clientCertDir:        authority.Client(daemonapi.GroupTenants, c.Name),
		"tenant/serving":     authority.Loopback(),
		"aggregator/serving": authority.Loopback(),
	} {
		files, err := c.Authority.Issue(template, c.result.Expiry)
		if err != nil {
			return fmt.Errorf("issuing the certificate in %s: %w", dir, err)
		}
		for name, content := range files {
			c.files[path.Join(dir, name)] = content
		}
	}
	return nil
}

func (c *creation) issueKubeconfigs(ctx context.Context) error {
	err := errors.Join(
		c.issueKubeconfig(ctx, "tenant", c.own, api.SystemNamespace, operatorAccount),
		c.issueKubeconfig(ctx, "tenant", c.mizar, c.Name, operatorAccount),
		c.issueKubeconfig(ctx, "aggregator", c.own, api.SystemNamespace, aggregatorAccount))
	for _, p := range c.resources {
		err = errors.Join(err, c.issueKubeconfig(ctx, path.Join("aggregator", resourcesDir), p, api.SystemNamespace, c.readerAccount()))
	}
	return err
}

// issueKubeconfig puts the token in a file of its own, which a running program reads again after a renewal.
func (c *creation) issueKubeconfig(ctx context.Context, dir string, p partition, namespace, account string) error {
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(c.Validity.Seconds()))}}
	if err := p.SubResource("token").Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: account}}, token); err != nil {
		return fmt.Errorf("asking %s for a token of %s/%s: %w", p.title, namespace, account, err)
	}
	// An API server may grant less time than was asked for.
	c.expiresAt(token.Status.ExpirationTimestamp.Time)
	server := rest.AnonymousClientConfig(p.config)
	if err := rest.LoadTLSFiles(server); err != nil {
		return fmt.Errorf("reading the CA of %s: %w", p.title, err)
	}
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		CurrentContext: p.name,
		Contexts:       map[string]*clientcmdapi.Context{p.name: {Cluster: p.name, AuthInfo: account}},
		Clusters: map[string]*clientcmdapi.Cluster{p.name: {
			Server: server.Host, CertificateAuthorityData: server.CAData, TLSServerName: server.ServerName, InsecureSkipTLSVerify: server.Insecure,
		}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{account: {TokenFile: p.name + ".token"}},
	})
	c.files[path.Join(dir, p.name+".kubeconfig")], c.files[path.Join(dir, p.name+".token")] = kubeconfig, []byte(token.Status.Token)
	return err
}

func (c *creation) expiresAt(expiry time.Time) {
	if expiry.Before(c.result.Expiry) {
		c.result.Expiry = expiry
	}
}
