// Command devcert writes a throwaway certificate for loopback, as tls.crt and tls.key.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: devcert DIR")
	}
	chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, []string{"localhost"})
	if err == nil {
		err = errors.Join(cert.WriteCert(filepath.Join(os.Args[1], "tls.crt"), chain), keyutil.WriteKey(filepath.Join(os.Args[1], "tls.key"), key))
	}
	if err != nil {
		log.Fatal(err)
	}
}
