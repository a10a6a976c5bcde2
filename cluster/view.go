package cluster

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/validation"
	"github.com/jobgate/jobgate/workload"
)

// Store holds the objects of a cluster. An error means that it cannot tell, or with ErrNotServed that
// the cluster lacks the kind. It is safe for concurrent use.
type Store interface {
	// Get returns nil if there is no such object. namespace is empty for a kind that has none.
	Get(ctx context.Context, kind workload.Kind, namespace, name string) (*Entry, error)
	// List returns a slice that the caller may change.
	List(ctx context.Context, kind workload.Kind, namespace string) ([]*Entry, error)
}

// ErrNotHeld is a Store's answer for objects that it does not keep.
var ErrNotHeld = errors.New("these objects are not in the view")

// Viewer makes the view of a workload's namespace. It implements engine.Cluster.
type Viewer struct {
	// Stored is nil if nothing is known of the cluster.
	Stored Store
	// Fresh reads from the API server what Stored may be behind with. It is nil if Stored cannot be behind.
	Fresh Store
	// Budget bounds the reads from Fresh. It must be set along with it.
	Budget *Budget
	// Applied, if set, has the objects that are applied along with the workloads. They replace stored ones of the same name.
	Applied *Files
	// Harmless names more mutating webhooks, configurations of them and policies that never rescue a Job or pod.
	Harmless []string
}

// View implements engine.Cluster.
func (v *Viewer) View(ctx context.Context, w *workload.Workload) *validation.View {
	return reading{ctx, v.Stored, v.Applied}.view(w)
}

// reading lays the applied objects over the stored ones. Either may be nil.
type reading struct {
	ctx     context.Context
	stored  Store
	applied *Files
}

func (r reading) view(w *workload.Workload) *validation.View {
	view, namespace := &validation.View{Targets: map[workload.Target]validation.Target{}}, w.Meta.Namespace
	view.NamespaceLabels, _ = r.namespaceLabels(namespace)
	var read bool
	view.LimitRanges, read = r.limitRanges(namespace)
	view.LimitRangesUnread = !read
	view.Quotas, _ = r.quotas(namespace)
	// Only a quota's scope depends on the class.
	if slices.ContainsFunc(view.Quotas, kubeapi.HasScope) {
		view.DefaultPriorityClass = r.defaultPriorityClass()
	}
	asked := map[workload.Target]bool{}
	for ref := range w.References() {
		if asked[ref.Target] || r.ctx.Err() != nil {
			continue
		}
		asked[ref.Target] = true
		if target, known := r.target(ref.Kind, scope(ref.Kind, namespace), ref.Name); known {
			view.Targets[ref.Target] = target
		}
	}
	return view
}

func (r reading) namespaceLabels(name string) (labels map[string]string, read bool) {
	entry, read := r.get(Namespace, "", name)
	if entry == nil {
		return nil, read
	}
	return entry.labels, read
}

func (r reading) limitRanges(namespace string) (ranges []*corev1.LimitRange, read bool) {
	entries, read := r.list(LimitRange, namespace)
	return lists.Map(entries, func(e *Entry) *corev1.LimitRange { return e.limitRange }), read
}

func (r reading) quotas(namespace string) (quotas []*corev1.ResourceQuota, read bool) {
	entries, read := r.list(ResourceQuota, namespace)
	return lists.Map(entries, func(e *Entry) *corev1.ResourceQuota { return e.quota }), read
}

func (r reading) target(kind workload.Kind, namespace, name string) (validation.Target, bool) {
	stored, read := reading{ctx: r.ctx, stored: r.stored}.get(kind, namespace, name)
	applied := r.applied.find(kind, namespace, name)
	target := validation.Target{Stored: stored != nil, Applied: applied != nil}
	if entry := cmp.Or(applied, stored); entry != nil {
		target.Annotations, target.Keys, target.Overhead = entry.annotations, entry.keys, entry.overhead
	}
	// An apply keeps the keys that others have added. A manifest without any is there for someone else to fill.
	if stored != nil && applied != nil && stored.keys != nil {
		target.Keys = stored.keys.Union(applied.keys)
	} else if applied != nil && len(applied.keys) == 0 {
		target.Keys = nil
	}
	return target, read || applied != nil
}

// defaultPriorityClass follows the API server, which takes the lowest if several claim to be the default.
func (r reading) defaultPriorityClass() *string {
	classes, read := r.list(workload.PriorityClass, "")
	switch classes = slices.DeleteFunc(classes, func(class *Entry) bool { return !class.globalDefault }); {
	case len(classes) > 0:
		return &slices.MinFunc(classes, func(a, b *Entry) int { return cmp.Compare(a.priority, b.priority) }).Name
	case read:
		return new("")
	default:
		return nil
	}
}

func (r reading) get(kind workload.Kind, namespace, name string) (entry *Entry, read bool) {
	if entry = r.applied.find(kind, namespace, name); entry != nil || r.stored == nil {
		return entry, entry != nil
	}
	entry, err := r.stored.Get(r.ctx, kind, namespace, name)
	return entry, err == nil
}

// list returns the objects by name. read is false if stored ones may be missing.
func (r reading) list(kind workload.Kind, namespace string) (entries []*Entry, read bool) {
	if r.stored != nil {
		stored, err := r.stored.List(r.ctx, kind, namespace)
		entries, read = slices.DeleteFunc(stored, func(e *Entry) bool { return r.applied.find(kind, namespace, e.Name) != nil }), err == nil || errors.Is(err, ErrNotServed)
	}
	entries = append(entries, r.applied.all(kind, namespace)...)
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Compare(a.Name, b.Name) })
	return entries, read
}
