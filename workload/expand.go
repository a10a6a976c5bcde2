package workload

import (
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/internal/apiserver"
)

// scheduleSuffix stands for the minute that the CronJob controller appends to a Job's name.
const scheduleSuffix = "-30000000"

// Expand builds Templates and Claims, as the controllers and server would.
func (w *Workload) Expand(server *apiserver.Server) {
	switch w.Kind {
	case Job:
		written := &batchv1.JobTemplateSpec{ObjectMeta: w.Job.ObjectMeta, Spec: w.Job.Spec}
		w.Templates = []*Template{{Replicas: 1, Written: written, submitted: new(*w.Job)}}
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

// newChild shares the template's lists and maps. The defaults that later land in them change no meaning.
func newChild(template *batchv1.JobTemplateSpec, namespace, name string) *batchv1.Job {
	return &batchv1.Job{ObjectMeta: passedOn(template.ObjectMeta, namespace, name), Spec: template.Spec}
}

// passedOn is the part of a template's metadata that a controller gives to what it creates.
func passedOn(template metav1.ObjectMeta, namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: template.Labels, Annotations: template.Annotations}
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
	if t.parent != nil && strings.HasSuffix(fault.Field, "metadata.labels") {
		for _, label := range t.nameLabels() {
			if fault.Value == label.value {
				return label.path, "a label"
			}
		}
	}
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
