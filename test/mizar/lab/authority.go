package lab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// Authority issues certificates, each in a directory of its own with tls.crt, tls.key and ca.crt.
type Authority struct {
	// PEM is its own certificate.
	PEM []byte

	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
	dir         string
}

// NewAuthority makes the directories in dir.
func NewAuthority(dir string) (a *Authority, err error) {
	a = &Authority{dir: dir}
	a.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	a.certificate, err = cert.NewSelfSignedCACert(cert.Config{CommonName: "mizar"}, a.key)
	if err != nil {
		return nil, err
	}
	a.PEM, err = cert.EncodeCertificates(a.certificate)
	return a, err
}

// Client is the certificate of an operator.
func (a *Authority) Client(organization, name string) (dir string, err error) {
	return a.issue(&x509.Certificate{Subject: pkix.Name{Organization: []string{organization}, CommonName: name}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
}

// Daemon is the certificate of a daemon.
func (a *Authority) Daemon() (dir string, err error) {
	return a.issue(&x509.Certificate{DNSNames: []string{daemonapi.ServerName}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}})
}

// Loopback is the certificate of an aggregator or a webhook.
func (a *Authority) Loopback() (dir string, err error) {
	return a.issue(&x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}})
}

func (a *Authority) issue(template *x509.Certificate) (dir string, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	der, signErr := x509.CreateCertificate(rand.Reader, template, a.certificate, key.Public(), a.key)
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	dir, err = os.MkdirTemp(a.dir, "certs-")
	if err := errors.Join(signErr, keyErr, err); err != nil {
		return "", err
	}
	for name, content := range map[string][]byte{"tls.crt": pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: der}), "tls.key": keyPEM, "ca.crt": a.PEM} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir, err
}
