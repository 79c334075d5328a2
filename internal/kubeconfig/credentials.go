// Package kubeconfig reads admin kubeconfigs and says when a new one is due. It is pure.
package kubeconfig

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	gardener "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	clientcmdv1 "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/kyma-project/kim/internal/document"
)

// Credentials are all that we take from a kubeconfig. Whatever else it holds, such as an exec plugin,
// a proxy or the path of a file, is never looked at, so a tampered Secret cannot act on the operator.
type Credentials struct {
	Origin
	Certificate tls.Certificate
	// Roots is nil when the server has a public certificate.
	Roots *x509.CertPool
}

// Origin says which cluster a kubeconfig is for.
type Origin struct {
	// Cluster is the name that Gardener gave it: <namespace>--<Shoot>-<name of the address>.
	Cluster string `json:"cluster,omitempty"`
	Server  string `json:"server,omitempty"`
}

// Names tells whether Gardener issued the kubeconfig for a Shoot of this name. It needs no garden.
func (o Origin) Names(namespace, shoot string) bool {
	address, ok := strings.CutPrefix(o.Cluster, namespace+"--"+shoot+"-")
	return ok && slices.Contains([]string{
		constants.AdvertisedAddressExternal, constants.AdvertisedAddressInternal, constants.AdvertisedAddressUnmanaged, constants.AdvertisedAddressWildcardTLSSeedBound,
	}, address)
}

// IsOf tells whether the kubeconfig has this Shoot's name and one of its addresses.
func (o Origin) IsOf(shoot *gardener.Shoot) bool {
	return o.Names(shoot.Namespace, shoot.Name) && slices.ContainsFunc(shoot.Status.AdvertisedAddresses, func(a gardener.ShootAdvertisedAddress) bool {
		address, err := url.Parse(a.URL)
		return err == nil && "https://"+address.Host == o.Server
	})
}

// Parse reads the current context of a kubeconfig. Its errors never quote the input.
func Parse(data []byte) (Credentials, error) {
	var file clientcmdv1.Config
	if documents, err := document.Read(bytes.NewReader(data)); err != nil || len(documents) != 1 || json.Unmarshal(documents[0], &file) != nil {
		return Credentials{}, errors.New("it is not a kubeconfig")
	}
	current := find(file.Contexts, func(c clientcmdv1.NamedContext) bool { return c.Name == file.CurrentContext }).Context
	cluster := find(file.Clusters, func(c clientcmdv1.NamedCluster) bool { return c.Name == current.Cluster }).Cluster
	user := find(file.AuthInfos, func(u clientcmdv1.NamedAuthInfo) bool { return u.Name == current.AuthInfo }).AuthInfo

	if server, err := url.Parse(cluster.Server); err != nil || server.Scheme != "https" || server.Host == "" {
		return Credentials{}, errors.New("its current context has no https server")
	}
	if user.Exec != nil || user.AuthProvider != nil || user.ClientCertificate+user.ClientKey+user.TokenFile+cluster.CertificateAuthority != "" {
		return Credentials{}, errors.New("it names a plugin or a file")
	}
	certificate, err := tls.X509KeyPair(user.ClientCertificateData, user.ClientKeyData)
	if err != nil {
		return Credentials{}, fmt.Errorf("it has no working client certificate: %w", err)
	}
	credentials := Credentials{Origin: Origin{Cluster: current.Cluster, Server: cluster.Server}, Certificate: certificate}
	if len(cluster.CertificateAuthorityData) > 0 {
		credentials.Roots = x509.NewCertPool()
		if !credentials.Roots.AppendCertsFromPEM(cluster.CertificateAuthorityData) {
			return Credentials{}, errors.New("its certificate authority cannot be read")
		}
	}
	return credentials, nil
}

func find[T any](items []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return found
}
