package workload

import (
	"maps"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/jobgate/jobgate/internal/apiserver"
)

// scheduleSuffix stands for the minute that the CronJob controller appends to a Job's name.
const scheduleSuffix = "-30000000"

// Expand builds Templates and Claims, as the controllers and server would.
func (w *Workload) Expand(server *apiserver.Server) {
	switch w.Kind {
	case Job:
		written := &batchv1.JobTemplateSpec{ObjectMeta: w.Job.ObjectMeta, Spec: w.Job.Spec}
		w.Templates = []*Template{{Replicas: 1, Written: written, submitted: w.Job.DeepCopy()}}
	case CronJob:
		t := &Template{Replicas: 1, Written: &w.CronJob.Spec.JobTemplate, prefix: "spec.jobTemplate."}
		t.submitted = newChild(t.Written, w.Meta.Namespace, w.Meta.Name+scheduleSuffix)
		t.origins = nameOrigins(t.submitted.Name, "metadata.name")
		w.Templates = []*Template{t}
	case JobSet:
		w.expandJobSet(server)
	}
	for _, t := range w.Templates {
		if t.submitted == nil {
			continue
		}
		// A Job without labels borrows its pods', which would report each bad label twice.
		labels := t.submitted.Labels
		server.Default(t.submitted)
		t.submitted.Labels = labels
		t.Job = server.Stored(t.submitted)
	}
}

func newChild(template *batchv1.JobTemplateSpec, namespace, name string) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{
		Namespace:   namespace,
		Name:        name,
		Labels:      maps.Clone(template.Labels),
		Annotations: maps.Clone(template.Annotations),
	}}
	send(&template.Spec, &job.Spec)
	return job
}

type protobuf interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// send copies a spec the way a controller's request does. That turns empty lists into absent
// ones, and validation tells the two apart in places.
func send[T protobuf](from, to T) {
	wire, err := from.Marshal()
	utilruntime.Must(err)
	utilruntime.Must(to.Unmarshal(wire))
}

// origin traces a value that a controller puts into a child back to the field that it is made from.
type origin struct {
	// field is the child's field, or its prefix; value is what the controller wrote there.
	field, value string
	path, role   string
}

const podLabels = "spec.template.metadata.labels"

// nameOrigins covers a Job's name, and the label in which the API server repeats it.
func nameOrigins(name, path string) []origin {
	const role = "the Job's name"
	return []origin{{"metadata.name", name, path, role}, {podLabels, name, path, role}}
}

// Locate returns the document's path for a fault of the template's Job. If a controller made the
// faulty value from the one at that path, role says what it made.
func (t *Template) Locate(fault apiserver.Fault) (path, role string) {
	for _, o := range t.origins {
		if fault.Value == o.value && strings.HasPrefix(fault.Field, o.field) {
			return o.path, o.role
		}
	}
	return t.Path(fault.Field), ""
}

// TemplateAt returns the template that a path in the document belongs to. For a Job or CronJob
// that is always its only one; for a JobSet it is nil outside replicatedJobs.
func (w *Workload) TemplateAt(path string) *Template {
	if w.Kind != JobSet {
		return w.Templates[0]
	}
	rest, inside := strings.CutPrefix(path, "spec.replicatedJobs[")
	digits, _, _ := strings.Cut(rest, "]")
	if i, err := strconv.Atoi(digits); inside && err == nil && i >= 0 && i < len(w.Templates) {
		return w.Templates[i]
	}
	return nil
}
