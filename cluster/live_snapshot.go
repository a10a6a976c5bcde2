package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/workload"
)

// Reach is how much of a cluster a run is about. It decides whether objects are read by name, or listed.
type Reach int

// The reaches.
const (
	SomeWorkloads Reach = iota
	OneNamespace
	AllNamespaces
)

// ReachOf is for a run about all workloads of a namespace, or with "" of the cluster.
func ReachOf(namespace string) Reach {
	if namespace == "" {
		return AllNamespaces
	}
	return OneNamespace
}

// Snapshot is the Store for one run of a command. It reads each thing once, and keeps track of what it could not read.
type Snapshot struct {
	Unchecked

	live    Live
	reach   Reach
	lists   memo[shelf, *Files]
	objects memo[objectKey, *Entry]
	served  memo[schema.GroupVersion, bool]
}

type objectKey struct {
	shelf
	name string
}

// memo calls a function once for each key. It is safe for concurrent use.
type memo[K comparable, V any] struct{ calls sync.Map }

func (m *memo[K, V]) get(key K, call func() (V, error)) (V, error) {
	once, known := m.calls.Load(key)
	if !known {
		once, _ = m.calls.LoadOrStore(key, sync.OnceValues(call))
	}
	return once.(func() (V, error))()
}

// NewSnapshot makes sure that the API server answers and knows the caller, and returns its release too.
func NewSnapshot(ctx context.Context, client *Client, reach Reach) (*Snapshot, kubeapi.Release, error) {
	// Anyone may read /version, but only a known user may read this.
	if _, err := body(client.rest.Get().AbsPath("/api").Do(ctx)); apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) {
		return nil, kubeapi.Release{}, fmt.Errorf("it does not accept your credentials: %w", err)
	} else if err != nil {
		return nil, kubeapi.Release{}, err
	}
	release, err := ReadRelease(ctx, client)
	if release.Version == nil {
		return nil, release, err
	}
	s := &Snapshot{live: Live{client}, reach: reach}
	if release.FeatureGates == nil {
		why := "you may not read /metrics, or it lists none"
		if err != nil {
			why = err.Error()
		}
		s.note("", "The cluster's feature gates were not read", why+". Those of the config, or else the defaults of Kubernetes "+release.Version.String()+", are assumed")
	}
	return s, release, nil
}

// Get implements Store.
func (s *Snapshot) Get(ctx context.Context, kind workload.Kind, namespace, name string) (*Entry, error) {
	// A list of Secrets or ConfigMaps would send the content of those that no workload names.
	if listable := kind != workload.Secret && kind != workload.ConfigMap; listable && (s.reach == AllNamespaces || s.reach == OneNamespace && kind != Namespace) {
		if listed, err := s.listed(ctx, kind, namespace); !apierrors.IsForbidden(err) {
			return listed.find(kind, namespace, name), s.account(ctx, kind, namespace, err)
		}
	}
	entry, err := s.objects.get(objectKey{shelf{kind, namespace}, name}, func() (*Entry, error) {
		if err := s.lost(); err != nil {
			return nil, err
		}
		return s.live.Get(ctx, kind, namespace, name)
	})
	if kind == Namespace {
		namespace = name
	}
	return entry, s.account(ctx, kind, namespace, err)
}

// List implements Store.
func (s *Snapshot) List(ctx context.Context, kind workload.Kind, namespace string) ([]*Entry, error) {
	listed, err := s.listed(ctx, kind, namespace)
	return listed.all(kind, namespace), s.account(ctx, kind, namespace, err)
}

// listed returns the objects of a kind in the namespace, and perhaps those in the others too.
func (s *Snapshot) listed(ctx context.Context, kind workload.Kind, namespace string) (*Files, error) {
	if s.reach == AllNamespaces && namespace != "" {
		if all, err := s.listed(ctx, kind, ""); !apierrors.IsForbidden(err) {
			return all, err
		}
	}
	return s.lists.get(shelf{kind, namespace}, func() (*Files, error) {
		if err := s.lost(); err != nil {
			return nil, err
		}
		entries, err := s.live.List(ctx, kind, namespace)
		listed := &Files{}
		for _, entry := range entries {
			listed.put(kind, entry)
		}
		return listed, err
	})
}

// account records a failed read, and returns its error.
func (s *Snapshot) account(ctx context.Context, kind workload.Kind, namespace string, err error) error {
	resource := viewedResources[kind]
	switch {
	case err == nil || errors.Is(err, ErrNotServed):
	case !apierrors.IsForbidden(err):
		s.fail(fmt.Errorf("reading %s: %w", resource.GroupResource, err))
	case !slices.ContainsFunc(resource.versions, func(version string) bool { return s.serves(ctx, resource.WithVersion(version).GroupVersion()) }):
		return ErrNotServed
	default:
		s.noteForbidden(kind, namespace)
	}
	return err
}

func (s *Snapshot) serves(ctx context.Context, group schema.GroupVersion) bool {
	served, _ := s.served.get(group, func() (bool, error) {
		return s.live.Client.serves(ctx, group), nil
	})
	return served
}
