package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/jobgate/jobgate/cluster"
	"github.com/jobgate/jobgate/engine"
)

// watchedCluster holds the flags by which serve watches a cluster.
type watchedCluster struct {
	enabled bool
	access  *kubeconfig
}

func watchedClusterFlags(cmd *cobra.Command) *watchedCluster {
	// Of kubectl's flags, only these two mean something to a server.
	c := &watchedCluster{access: kubeconfigFlags(&cobra.Command{})}
	cmd.Flags().AddFlag(c.access.flags.Lookup(clientcmd.RecommendedConfigPathFlag))
	cmd.Flags().AddFlag(c.access.flags.Lookup(clientcmd.FlagContext))
	cmd.Flags().BoolVar(&c.enabled, "cluster", false, "also check workloads against their namespace, with the kubeconfig or else the pod's service account")
	return c
}

// watch returns an engine whose view of the cluster is kept current until ctx ends. It waits for no request.
func (c *watchedCluster) watch(ctx context.Context, judge *engine.Engine, log *slog.Logger) (*engine.Engine, error) {
	if !c.enabled {
		if c.access.rules.ExplicitPath != "" || c.access.overrides.CurrentContext != "" {
			return nil, errors.New("--kubeconfig and --context need --cluster")
		}
		return judge, nil
	}
	config, _, err := c.access.restConfig()
	if errors.Is(err, errNoKubeconfig) {
		return nil, fmt.Errorf("--cluster found no service account token, and %w", err)
	} else if err != nil {
		return nil, err
	}
	client, err := cluster.NewClient(config)
	if err != nil {
		return nil, err
	}
	cache, err := cluster.NewCache(config, log)
	if err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	log.Info("reading the cluster", "server", config.Host)
	go cache.Run(ctx)
	go cluster.FollowRelease(ctx, client, log, judge.Follow)
	go makeRoomFor(ctx, cache)
	return judge.WithCluster(&cluster.Viewer{Stored: cache, Fresh: cluster.Live{Client: client}, Budget: cluster.NewBudget(), Harmless: judge.HarmlessWebhooks()}), nil
}

// Beside a cache of this size, Go's default already collects seldom, and the server's own setting would triple the cache.
const largeCache = 16 << 20

// makeRoomFor raises the memory target by twice the cache: for the cache itself, and for as much garbage as it takes to be worth
// a collection that must scan it. Under a fixed target, a large cache would keep the collector running without a pause.
func makeRoomFor(ctx context.Context, cache *cluster.Cache) {
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			size, percent := cache.Bytes(), serveGCPercent
			if size > largeCache {
				percent = 100
			}
			tuneGC(percent, serveMemoryTarget+2*size)
		}
	}
}
