package webhook

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
)

// certificatePoll backs up file events, which can miss the kubelet's swap of a Secret's symlink.
const certificatePoll = 2 * time.Second

// certificate is the pair being served. One on disk that does not load, or is half written, never replaces it.
type certificate struct {
	*certwatcher.CertWatcher
}

func loadCertificate(dir string) (certificate, error) {
	watcher, err := certwatcher.New(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key"))
	if err != nil {
		return certificate{}, fmt.Errorf("loading the certificate: %w", err)
	}
	watcher.WithWatchInterval(certificatePoll).RegisterCallback(func(pair tls.Certificate) {
		certificateExpiry.Set(float64(pair.Leaf.NotAfter.Unix()))
	})
	return certificate{watcher}, nil
}

// valid is a readiness check.
func (c certificate) valid(*http.Request) error {
	pair, err := c.GetCertificate(nil)
	if err != nil {
		return err
	}
	if now := time.Now(); now.Before(pair.Leaf.NotBefore) || now.After(pair.Leaf.NotAfter) {
		return fmt.Errorf("the certificate is only valid from %s to %s", pair.Leaf.NotBefore.Format(time.RFC3339), pair.Leaf.NotAfter.Format(time.RFC3339))
	}
	return nil
}

// tlsConfig asks for client certificates if clientCA names a file, which it reads again for each connection.
func (c certificate) tlsConfig(clientCA string) (*tls.Config, error) {
	config := &tls.Config{GetCertificate: c.GetCertificate, MinVersion: tls.VersionTLS12}
	if clientCA == "" {
		return config, nil
	}
	verifying := func(*tls.ClientHelloInfo) (*tls.Config, error) {
		pool, err := cert.NewPool(clientCA)
		if err != nil {
			return nil, fmt.Errorf("loading the client CA: %w", err)
		}
		withClients := config.Clone()
		withClients.ClientAuth, withClients.ClientCAs = tls.RequireAndVerifyClientCert, pool
		return withClients, nil
	}
	_, err := verifying(nil)
	return &tls.Config{GetConfigForClient: verifying}, err
}
