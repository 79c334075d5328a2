// Package authority issues the certificates of Mizar's programs.
package authority

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"time"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// Authority is the one that the daemons and the operators trust.
type Authority struct {
	// PEM is its own certificate.
	PEM []byte

	pair tls.Certificate
}

// Load reads ca.crt and ca.key in a directory.
func Load(dir string) (*Authority, error) {
	pair, err := tls.LoadX509KeyPair(filepath.Join(dir, "ca.crt"), filepath.Join(dir, "ca.key"))
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading ca.crt and ca.key in %s: %w", dir, err)
	case !pair.Leaf.IsCA:
		return nil, fmt.Errorf("ca.crt in %s is not the certificate of an authority", dir)
	case time.Now().After(pair.Leaf.NotAfter):
		return nil, fmt.Errorf("ca.crt in %s expired on %s", dir, pair.Leaf.NotAfter.Format(time.DateOnly))
	}
	text, err := cert.EncodeCertificates(pair.Leaf)
	return &Authority{text, pair}, err
}

// Certificate is the authority's own.
func (a *Authority) Certificate() *x509.Certificate {
	return a.pair.Leaf
}

// Client describes the certificate with which an operator calls the daemons.
func Client(organization, name string) x509.Certificate {
	return x509.Certificate{Subject: pkix.Name{Organization: []string{organization}, CommonName: name}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
}

// Loopback describes the certificate of an aggregator or a webhook. It can pass neither for a daemon's nor for an operator's.
func Loopback() x509.Certificate {
	return x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}}
}

// Issue returns tls.crt, tls.key and ca.crt by their names.
func (a *Authority) Issue(template x509.Certificate, notAfter time.Time) (map[string][]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	// The clock of the host that uses it may be behind ours.
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), notAfter
	der, signErr := x509.CreateCertificate(rand.Reader, &template, a.pair.Leaf, key.Public(), a.pair.PrivateKey)
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	return map[string][]byte{"tls.crt": pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: der}), "tls.key": keyPEM, "ca.crt": a.PEM}, errors.Join(signErr, keyErr)
}
