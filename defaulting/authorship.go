package defaulting

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/workload"
)

// authorship is what the API server and kubectl have recorded of who wrote an object's fields.
//
// The API server records a request's fields before it calls any webhook. So an update already
// shows who made it, and a field that a webhook added belongs to no one.
type authorship struct {
	// meta has the labels, the annotations and the managers' names.
	meta metav1.ObjectMeta
	// managers is empty if there is no record, or one too large to read.
	managers []manager
	// lastApplied is the manifest of the last client-side apply, or nil.
	lastApplied *Object
}

type manager struct {
	Name      string                            `json:"manager"`
	Operation metav1.ManagedFieldsOperationType `json:"operation"`
	Fields    any                               `json:"fieldsV1"`
}

// managedPath is the keys that lead to a field in a manager's record.
type managedPath []string

func (p managedPath) field(names ...string) managedPath {
	return slices.Concat(p, lists.Map(names, func(name string) string { return "f:" + name }))
}

// named selects the item of a list by its name, which is a DNS label and needs no escaping.
func (p managedPath) named(name string) managedPath {
	return append(p.field(), `k:{"name":"`+name+`"}`)
}

// authorship is read on first use, since few requests need it.
func (o *Object) authorship() *authorship {
	if o.cachedAuthorship != nil {
		return o.cachedAuthorship
	}
	var record struct {
		Metadata struct {
			Labels        map[string]string `json:"labels"`
			Annotations   map[string]string `json:"annotations"`
			ManagedFields jsontext.Value    `json:"managedFields"`
		} `json:"metadata"`
	}
	a := &authorship{}
	o.cachedAuthorship = a
	if json.Unmarshal(o.raw, &record, apijson.Options) != nil {
		return a
	}
	a.meta.Labels, a.meta.Annotations = record.Metadata.Labels, record.Metadata.Annotations
	if managed := record.Metadata.ManagedFields; workload.Values(managed) > workload.MaxValues || json.Unmarshal(managed, &a.managers, apijson.Options) != nil {
		a.managers = nil
	}
	for _, m := range a.managers {
		a.meta.ManagedFields = append(a.meta.ManagedFields, metav1.ManagedFieldsEntry{Manager: m.Name})
	}
	if applied, err := Decode([]byte(a.meta.Annotations[corev1.LastAppliedConfigAnnotation])); err == nil && applied.Spec != nil {
		a.lastApplied = applied
	}
	return a
}

func (m manager) owns(path managedPath) bool {
	node := m.Fields
	for _, key := range path {
		if node = member(node, key); node == nil {
			return false
		}
	}
	return true
}

// applied reports whether a field was last written by the manager that made the last client-side apply.
func (a *authorship) applied(path managedPath) bool {
	annotation := managedPath{}.field("metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	return slices.ContainsFunc(a.managers, func(m manager) bool { return m.owns(path) && m.owns(annotation) })
}

// filledIn reports whether a field of the template's Job spec is surely a webhook's, and no author's.
// A client-side apply of a value that is already there takes no ownership, so its manifest is asked too.
func (a *authorship) filledIn(t template, field string, has func(*jobSpec) bool) bool {
	path := t.managed().field(field)
	owned := slices.ContainsFunc(a.managers, func(m manager) bool { return m.owns(path) })
	return len(a.managers) > 0 && !owned && (a.lastApplied == nil || !has(t.in(a.lastApplied)))
}

// sizedByManifest reports whether the template's parallelism and completionMode come from an
// applied manifest. If a patch set them, its author may have counted on completions staying as it was.
func (a *authorship) sizedByManifest(t template) bool {
	if a.lastApplied != nil {
		applied := t.in(a.lastApplied)
		return ptr.Equal(applied.Parallelism, t.written.Parallelism) && applied.indexed(t.kind) == t.written.indexed(t.kind)
	}
	applied := false
	for _, m := range a.managers {
		if m.Operation == metav1.ManagedFieldsOperationApply {
			applied = true
		} else if m.owns(t.managed().field("parallelism")) || m.owns(t.managed().field("completionMode")) {
			return false
		}
	}
	return applied
}
