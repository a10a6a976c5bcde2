package cluster

import (
	"context"
	"log/slog"
	"sync"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/jobgate/jobgate/workload"
)

// Cache is a Store that watches the whole cluster, and answers from memory. It answers with ErrNotHeld for
// Secrets and ConfigMaps, and for any other kind while it has no open watch on it.
type Cache struct {
	watchers map[workload.Kind]*watcher
}

// NewCache makes no request. It holds nothing until Run is called.
func NewCache(config *rest.Config, log *slog.Logger) (*Cache, error) {
	config = rest.CopyConfig(config)
	// The watchers pace their own retries, and a limit would only slow the pages of a list.
	config.QPS, config.RateLimiter, config.WarningHandlerWithContext = -1, nil, rest.NoWarnings{}
	whole, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	partial, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	c := &Cache{watchers: map[workload.Kind]*watcher{}}
	for kind, resource := range viewedResources {
		if resource.watched == notWatched {
			continue
		}
		w := &watcher{kind: kind, held: &held{kind: kind, unreadable: ErrNotHeld}, status: newStatus(resource.Resource, log)}
		for _, version := range resource.versions {
			if resource.watched == metadataWatched {
				w.sources = append(w.sources, newSource(partial.Resource(resource.WithVersion(version))))
			} else {
				w.sources = append(w.sources, newSource(whole.Resource(resource.WithVersion(version))))
			}
		}
		c.watchers[kind] = w
	}
	return c, nil
}

// Run keeps the cache current until ctx ends. It outlasts every failure, and reports each in the log and the metrics.
func (c *Cache) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, w := range c.watchers {
		running.Go(func() { w.run(ctx) })
	}
	running.Wait()
}

// Get implements Store.
func (c *Cache) Get(_ context.Context, kind workload.Kind, namespace, name string) (*Entry, error) {
	w := c.watchers[kind]
	if w == nil {
		return nil, ErrNotHeld
	}
	return w.held.get(namespace, name)
}

// List implements Store.
func (c *Cache) List(_ context.Context, kind workload.Kind, namespace string) ([]*Entry, error) {
	w := c.watchers[kind]
	if w == nil {
		return nil, ErrNotHeld
	}
	return w.held.list(namespace)
}

// Bytes estimates the memory that the cache holds.
func (c *Cache) Bytes() (total int64) {
	for kind, w := range c.watchers {
		total += w.held.count.Load() * entryBytes(kind)
	}
	return total
}

// entryBytes is about what an ordinary object takes. Most of it is in maps, which have room for eight items from the start.
func entryBytes(kind workload.Kind) int64 {
	switch kind {
	case LimitRange:
		return 3000
	case ResourceQuota:
		return 1500
	case Namespace:
		return 600
	default:
		return 250
	}
}
