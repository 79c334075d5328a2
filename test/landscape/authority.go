package landscape

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// An authority signs the clusters' client certificates, and the proxies' server certificates.
// Gardener's API server gets its key, and issues the admin kubeconfigs with it.
type authority struct {
	certificate     *x509.Certificate
	key             *rsa.PrivateKey
	certPEM, keyPEM []byte
}

func newAuthority(name string) (*authority, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	a := &authority{key: key, keyPEM: pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})}
	a.certificate = &x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	a.certPEM, err = a.sign(a.certificate)
	if err != nil {
		return nil, err
	}
	block, _ := pem.Decode(a.certPEM)
	a.certificate, err = x509.ParseCertificate(block.Bytes)
	return a, err
}

// sign certifies the authority's own key, which spares the landscape from generating more.
func (a *authority) sign(template *x509.Certificate) ([]byte, error) {
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, a.certificate, a.key.Public(), a.key)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), err
}

func (a *authority) signLoopback() ([]byte, error) {
	return a.sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "proxy"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	})
}

// The methods below make an API server trust the authority; they implement envtest.Authn.

func (a *authority) Configure(workDir string, args *envtest.Arguments) error {
	path := filepath.Join(workDir, "client-ca.crt")
	args.Set("client-ca-file", path)
	return os.WriteFile(path, a.certPEM, 0o600)
}

func (a *authority) AddUser(user envtest.User, base *rest.Config) (_ *rest.Config, err error) {
	config := rest.CopyConfig(base)
	config.KeyData = a.keyPEM
	config.CertData, err = a.sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: user.Name, Organization: user.Groups}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	return config, err
}

func (*authority) Start() error { return nil }

func (*authority) Stop() error { return nil }
