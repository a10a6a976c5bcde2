package webhook

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"
)

// Options says where to serve.
type Options struct {
	// Listen is for admission, over HTTPS; MetricsListen for health and metrics, over HTTP.
	Listen, MetricsListen string
	// CertDir holds tls.crt and tls.key, which are read again when they change.
	CertDir string
	// DrainDelay is how long to go on answering after the context ends, while endpoints catch up.
	DrainDelay time.Duration
}

// Serve runs until ctx ends, and then finishes the requests under way.
func Serve(ctx context.Context, judge Judge, options Options, log *slog.Logger) error {
	host, port, err := splitAddress(options.Listen)
	if err != nil {
		return err
	}
	admission := ctrlwebhook.NewServer(ctrlwebhook.Options{Host: host, Port: port, CertDir: options.CertDir})
	for path, handler := range Handlers(judge, log) {
		admission.Register(path, handler)
	}

	notDraining := func(*http.Request) error { return ctx.Err() }
	status, err := metricsserver.NewServer(metricsserver.Options{
		BindAddress: options.MetricsListen,
		ExtraHandlers: map[string]http.Handler{
			"/healthz": healthz.CheckHandler{Checker: healthz.Ping},
			"/readyz": http.StripPrefix("/readyz", &healthz.Handler{Checks: map[string]healthz.Checker{
				"serving": admission.StartedChecker(), "not-draining": notDraining,
			}}),
		},
	}, nil, nil)
	if err != nil {
		return err
	}

	drained := errors.New("drained")
	group, serving := errgroup.WithContext(context.WithoutCancel(ctx))
	group.Go(func() error {
		if err := admission.Start(serving); err != nil {
			return fmt.Errorf("serving admission: %w", err)
		}
		return nil
	})
	// controller-runtime takes the address "0" to mean no metrics server.
	if status != nil {
		group.Go(func() error { return status.Start(serving) })
	}
	group.Go(func() error {
		select {
		case <-ctx.Done():
			log.Info("draining", "delay", options.DrainDelay.String())
			time.Sleep(options.DrainDelay)
		case <-serving.Done():
		}
		return drained
	})
	if err := group.Wait(); !errors.Is(err, drained) {
		return err
	}
	return nil
}

func splitAddress(address string) (host string, port int, err error) {
	host, digits, err := net.SplitHostPort(address)
	number, parseErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || parseErr != nil || number == 0 {
		return "", 0, fmt.Errorf("the address %q must be HOST:PORT, with a port from 1 to 65535", address)
	}
	return host, int(number), nil
}
