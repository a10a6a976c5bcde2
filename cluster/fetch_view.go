package cluster

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/jobgate/jobgate/workload"
)

// admissionKinds are the objects by which the API server admits or refuses a pod.
var admissionKinds = []workload.Kind{Namespace, LimitRange, ResourceQuota, workload.ServiceAccount, workload.PriorityClass, workload.RuntimeClass}

// AdmissionStore is a Store of only those kinds, so it never reads a Secret or a ConfigMap.
type AdmissionStore struct {
	Unseen
	snapshot *Snapshot
}

// NewAdmissionStore makes no request. namespace is empty for all.
func NewAdmissionStore(client *Client, namespace string) *AdmissionStore {
	return &AdmissionStore{snapshot: &Snapshot{live: Live{client}, reach: ReachOf(namespace)}}
}

// Get implements Store.
func (s *AdmissionStore) Get(ctx context.Context, kind workload.Kind, namespace, name string) (*Entry, error) {
	if !slices.Contains(admissionKinds, kind) {
		return nil, ErrNotHeld
	}
	entry, err := s.snapshot.Get(ctx, kind, namespace, name)
	s.note(viewedResources[kind].GroupResource, err)
	return entry, err
}

// List implements Store.
func (s *AdmissionStore) List(ctx context.Context, kind workload.Kind, namespace string) ([]*Entry, error) {
	if !slices.Contains(admissionKinds, kind) {
		return nil, ErrNotHeld
	}
	entries, err := s.snapshot.List(ctx, kind, namespace)
	s.note(viewedResources[kind].GroupResource, err)
	return entries, err
}

// Dump is a Store of what kubectl get has printed. Any kind may have been left out of that, so an
// object is missing only if others of its kind are there.
type Dump struct {
	Files
}

// Add keeps an object if the API server admits pods by its kind.
func (d *Dump) Add(gvk schema.GroupVersionKind, raw []byte) error {
	if !slices.Contains(admissionKinds, workload.Kind(gvk.Kind)) {
		return nil
	}
	return d.Files.Add(gvk, "", raw)
}

// Get implements Store.
func (d *Dump) Get(_ context.Context, kind workload.Kind, namespace, name string) (*Entry, error) {
	if entry, named := d.entries[shelf{kind, namespace}][name]; d.entries[shelf{kind, namespace}] == nil || named && entry == nil {
		return nil, ErrNotHeld
	}
	return d.find(kind, namespace, name), nil
}
