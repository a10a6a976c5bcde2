package cluster

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/explain"
	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Type is a resource that explain reads.
type Type struct {
	Kind      workload.Kind
	Resource  schema.GroupVersionResource
	ShortName string
}

// GroupVersionKind returns the type of the resource's objects.
func (t Type) GroupVersionKind() schema.GroupVersionKind {
	return t.Resource.GroupVersion().WithKind(string(t.Kind))
}

func newType(kind workload.Kind, group, version, shortName string) Type {
	return Type{kind, schema.GroupVersionResource{Group: group, Version: version, Resource: strings.ToLower(string(kind)) + "s"}, shortName}
}

var (
	jobType      = newType(workload.Job, batchv1.GroupName, "v1", "")
	cronJobType  = newType(workload.CronJob, batchv1.GroupName, "v1", "cj")
	jobSetType   = newType(workload.JobSet, jobset.GroupVersion.Group, jobset.GroupVersion.Version, "js")
	trainJobType = newType(explain.TrainJob, explain.TrainerGroup, "v1alpha1", "")
	podType      = newType("Pod", "", "v1", "")
	eventType    = newType("Event", "", "v1", "")
	claimType    = newType(workload.PersistentVolumeClaim, "", "v1", "")
	// queuedTypes has Kueue's Workloads, in the newest version first.
	queuedTypes = []Type{newType("Workload", explain.KueueGroup, "v1beta2", ""), newType("Workload", explain.KueueGroup, "v1beta1", "")}

	workloadTypes = []Type{jobType, cronJobType, jobSetType, trainJobType}
)

// ParseType takes kubectl's spellings of a workload's type, such as Job, cj, jobs.batch or jobs.v1.batch.
func ParseType(spelling string) (Type, bool) {
	name, qualifier, _ := strings.Cut(strings.ToLower(spelling), ".")
	for _, t := range workloadTypes {
		named := name != "" && slices.Contains([]string{strings.ToLower(string(t.Kind)), t.Resource.Resource, t.ShortName}, name)
		if named && slices.Contains([]string{"", t.Resource.Group, t.Resource.Version + "." + t.Resource.Group}, qualifier) {
			return t, true
		}
	}
	return Type{}, false
}

// Selection is one workload or, with no Name, all that are in the Namespace. With no Namespace it is all in the cluster.
type Selection struct {
	Type            Type
	Namespace, Name string
}

// Fetch hands add the selected workloads and the objects that explain them, one call at a time. It makes a fixed number
// of requests, beyond paging. It fails only if it can read no workload, and otherwise words what it could not see.
func (c *Client) Fetch(ctx context.Context, s Selection, add func(t Type, raw []byte)) (unseen []string, err error) {
	f := &fetch{client: c, namespace: s.Namespace, add: add}
	if s.Name == "" {
		err = f.allWorkloads(ctx)
	} else {
		err = f.oneWorkload(ctx, s)
	}
	if err == nil && f.workloads == 0 && s.Name == "" && s.Namespace != "" {
		err = c.RequireNamespace(ctx, s.Namespace)
	}
	if err != nil || f.workloads == 0 {
		return f.Notes(), err
	}

	var lists sync.WaitGroup
	lists.Go(func() {
		f.optional(ctx, Query{Fields: "reason!=" + strings.Join(explain.RoutineReasons, ",reason!=")}, eventType)
	})
	lists.Go(func() { f.optional(ctx, Query{}, claimType) })
	if f.suspended {
		lists.Go(func() { f.optional(ctx, Query{}, queuedTypes...) })
	}
	if selector, needed := f.podSelector(s); needed {
		f.optional(ctx, Query{Labels: selector}, podType)
	}
	lists.Wait()
	return f.Notes(), nil
}

// fetch is the state of one Fetch.
type fetch struct {
	Unseen
	client    *Client
	namespace string
	add       func(Type, []byte)

	mutex     sync.Mutex
	workloads int
	// owner, if set, is the CronJob whose Jobs are wanted. They have no label that names it.
	owner string
	jobs  []string
	// suspended and manualSelector are true if they are of any workload.
	suspended, manualSelector bool
}

func (f *fetch) oneWorkload(ctx context.Context, s Selection) error {
	raw, err := f.client.Get(ctx, s.Type.Resource, s.Namespace, s.Name)
	switch {
	case namesMissingObject(err):
		return cmp.Or(f.client.RequireNamespace(ctx, s.Namespace), fmt.Errorf("namespace %s has no %s %s", text.Quote(s.Namespace), s.Type.Kind, text.Quote(s.Name)))
	case apierrors.IsNotFound(err):
		return fmt.Errorf("%s: %w", s.Type.Resource.GroupResource(), ErrNotServed)
	case err != nil:
		return err
	}
	f.take(s.Type, raw)
	switch s.Type {
	case cronJobType:
		f.owner = s.Name
		f.optional(ctx, Query{}, jobType)
	case trainJobType:
		// Trainer gives the JobSet the TrainJob's name.
		f.optional(ctx, Query{Fields: "metadata.name=" + s.Name}, jobSetType)
		fallthrough
	case jobSetType:
		f.optional(ctx, Query{Labels: jobset.JobSetNameKey + "=" + s.Name}, jobType)
	}
	return nil
}

// allWorkloads reads the owners first, so that a Job which is created meanwhile is not taken for missing.
func (f *fetch) allWorkloads(ctx context.Context) error {
	var refusal error
	anyRead := false
	for _, t := range slices.Backward(workloadTypes) {
		switch err := f.list(ctx, Query{}, t); {
		case err == nil:
			anyRead = true
		case apierrors.IsForbidden(err):
			refusal = err
			f.note(t.Resource.GroupResource(), err)
		case !apierrors.IsNotFound(err) || t == jobType:
			return err
		}
	}
	if anyRead {
		return nil
	}
	return refusal
}

// maxNamedJobs keeps a selector to a length that any proxy passes on.
const maxNamedJobs = 50

// podSelector is as narrow as labels allow. needed is false if there can be no pods.
func (f *fetch) podSelector(s Selection) (selector string, needed bool) {
	switch {
	case s.Name != "" && (s.Type == jobSetType || s.Type == trainJobType):
		return jobset.JobSetNameKey + "=" + s.Name, true
	case f.manualSelector:
		// The pods of such a Job have no label that names it.
		return "", true
	case s.Name != "" && len(f.jobs) <= maxNamedJobs:
		return fmt.Sprintf("%s in (%s)", batchv1.JobNameLabel, strings.Join(f.jobs, ",")), len(f.jobs) > 0
	default:
		return batchv1.JobNameLabel, true
	}
}

// optional lists the first of the versions that is served, and notes a failure.
func (f *fetch) optional(ctx context.Context, q Query, versions ...Type) {
	for _, t := range versions {
		if err := f.list(ctx, q, t); !apierrors.IsNotFound(err) {
			f.note(t.Resource.GroupResource(), err)
			return
		}
	}
}

func (f *fetch) list(ctx context.Context, q Query, t Type) error {
	q.Resource, q.Namespace = t.Resource, f.namespace
	for raw, err := range f.client.List(ctx, q) {
		// Nobody needs to hear of a permission for a CRD that is not installed.
		if apierrors.IsForbidden(err) && !f.client.serves(ctx, t.Resource.GroupVersion()) {
			return apierrors.NewNotFound(t.Resource.GroupResource(), "")
		}
		if err != nil {
			return err
		}
		f.take(t, raw)
	}
	return nil
}

// take hands an object over, and keeps from a workload what decides the later requests.
func (f *fetch) take(t Type, raw []byte) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var w struct {
		Metadata apijson.Metadata `json:"metadata"`
		Spec     struct {
			Suspend        bool `json:"suspend"`
			ManualSelector bool `json:"manualSelector"`
		} `json:"spec"`
	}
	// add reports a workload that cannot be read.
	if slices.Contains(workloadTypes, t) && json.Unmarshal(raw, &w, apijson.Options) == nil {
		if f.owner != "" && !slices.ContainsFunc(w.Metadata.OwnerReferences, func(o metav1.OwnerReference) bool { return o.Name == f.owner }) {
			return
		}
		if f.workloads++; t == jobType {
			f.jobs = append(f.jobs, w.Metadata.Name)
		}
		f.suspended, f.manualSelector = f.suspended || w.Spec.Suspend && t != cronJobType, f.manualSelector || w.Spec.ManualSelector
	}
	f.add(t, raw)
}
