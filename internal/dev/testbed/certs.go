package testbed

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Identity is a self-signed certificate for 127.0.0.1 and 0.0.0.0. It serves a server or a
// client, and is its own authority.
type Identity struct {
	CertFile, KeyFile string
	Certificates      []tls.Certificate
	Authority         *x509.CertPool
}

// NewIdentity makes a fresh identity.
func NewIdentity(t testing.TB) Identity {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv4zero},
		IsCA:        true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "puzzled test"
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
	pair, pairErr := tls.X509KeyPair(certPEM, keyPEM)

	dir := t.TempDir()
	id := Identity{filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem"), []tls.Certificate{pair}, x509.NewCertPool()}
	id.Authority.AppendCertsFromPEM(certPEM)
	if err := errors.Join(certErr, keyErr, pairErr, os.WriteFile(id.CertFile, certPEM, 0o600), os.WriteFile(id.KeyFile, keyPEM, 0o600)); err != nil {
		t.Fatal(err)
	}
	return id
}
