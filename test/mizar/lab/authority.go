package lab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/kyma-project/kim/internal/companions/mizar/authority"
	"github.com/kyma-project/kim/internal/companions/mizar/daemonapi"
)

// Authority issues certificates, each in a directory of its own with tls.crt, tls.key and ca.crt.
type Authority struct {
	*authority.Authority

	// Dir has ca.crt and ca.key, and the directories of the certificates.
	Dir string
}

// NewAuthority keeps its files in dir.
func NewAuthority(dir string) (*Authority, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	certificate, err := cert.NewSelfSignedCACert(cert.Config{CommonName: "mizar"}, key)
	if err != nil {
		return nil, err
	}
	certPEM, certErr := cert.EncodeCertificates(certificate)
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	if err := errors.Join(certErr, keyErr, writeFiles(dir, map[string][]byte{"ca.crt": certPEM, "ca.key": keyPEM})); err != nil {
		return nil, err
	}
	loaded, err := authority.Load(dir)
	return &Authority{loaded, dir}, err
}

// Client is the certificate of an operator.
func (a *Authority) Client(organization, name string) (dir string, err error) {
	return a.issue(authority.Client(organization, name))
}

// Daemon is the certificate of a daemon.
func (a *Authority) Daemon() (dir string, err error) {
	return a.issue(x509.Certificate{DNSNames: []string{daemonapi.ServerName}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}})
}

// Loopback is the certificate of an aggregator.
func (a *Authority) Loopback() (dir string, err error) {
	return a.issue(authority.Loopback())
}

func (a *Authority) issue(template x509.Certificate) (dir string, err error) {
	files, issueErr := a.Issue(template, time.Now().AddDate(1, 0, 0))
	dir, err = os.MkdirTemp(a.Dir, "certs-")
	if err := errors.Join(issueErr, err); err != nil {
		return "", err
	}
	return dir, writeFiles(dir, files)
}

func writeFiles(dir string, files map[string][]byte) (err error) {
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return err
}
