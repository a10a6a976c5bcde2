package defaulting

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"slices"
	"strconv"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/known"
	"github.com/jobgate/jobgate/workload"
)

const (
	kueuePrefix = "kueue.x-k8s.io/"
	// kueueMinParallelism annotates a Job that Kueue may admit with fewer pods.
	kueueMinParallelism = kueuePrefix + "job-min-parallelism"
)

// queueField is a field of a Job spec that a queue writes when it starts a workload.
type queueField struct {
	path []string
	of   func(*jobSpec) jsontext.Value
}

var (
	tolerations = queueField{[]string{"template", "spec", "tolerations"}, func(s *jobSpec) jsontext.Value { return s.pod().Tolerations }}

	// A client-side apply replaces all of a JobSet's templates, and so all that JobSet lets a queue edit.
	jobSetQueueFields = []queueField{
		{[]string{"template", "metadata", "labels"}, func(s *jobSpec) jsontext.Value { return s.podMetadata().Labels }},
		{[]string{"template", "metadata", "annotations"}, func(s *jobSpec) jsontext.Value { return s.podMetadata().Annotations }},
		{[]string{"template", "spec", "nodeSelector"}, func(s *jobSpec) jsontext.Value { return s.pod().NodeSelector }},
		tolerations,
		{[]string{"template", "spec", "schedulingGates"}, func(s *jobSpec) jsontext.Value { return s.pod().SchedulingGates }},
	}
	// In a Job it replaces only the tolerations, and merges the others key by key.
	jobQueueFields = []queueField{tolerations}

	partialAdmissionFields = []queueField{
		{[]string{"parallelism"}, func(s *jobSpec) jsontext.Value { return number(s.Parallelism) }},
		{[]string{"completions"}, func(s *jobSpec) jsontext.Value { return number(s.Completions) }},
	}
)

// keepQueueEdits stops a client-side apply from undoing what a queue wrote when it started the
// workload. It puts back only fields that the manifest has as it had them in the apply before, so a
// real change stays one.
func (p *patcher) keepQueueEdits(kind workload.Kind, templates []template) {
	if p.stored.Spec == nil || p.stored.Spec.Suspend || p.stored.authorship().lastApplied == nil {
		return
	}
	before := p.stored.authorship()
	// An eviction, or a person's patch, suspends the workload under another name than the apply's.
	// Outside Kueue, applying `suspend: true` again is a way to suspend it.
	suspends := p.written.Spec.Suspend
	if suspends && (!before.lastApplied.Spec.Suspend || !p.startedByKueue(templates) || !p.written.authorship().applied(managedPath{}.field("spec", "suspend"))) {
		return
	}
	for _, t := range templates {
		// A patch of one field leaves the queue's edits of the others in place, and is a real change.
		changed := func(f queueField) bool { return f.differs(t.written, t.in(before.lastApplied)) }
		if kind == workload.JobSet && (t.written.Template.Spec == nil || slices.ContainsFunc(jobSetQueueFields, changed)) {
			return
		}
	}
	for _, t := range templates {
		if kind == workload.JobSet {
			p.restoreQueueFields(t, jobSetQueueFields)
		} else {
			p.restoreQueueFields(t, p.jobFieldsReset(t))
		}
	}
	if suspends {
		p.add(Reapply, fieldpath.New("spec", "suspend"), false)
	}
}

// jobFieldsReset returns the queue's fields that an apply has set to what its manifest had before.
func (p *patcher) jobFieldsReset(t template) []queueField {
	before, fields := p.stored.authorship(), slices.Clone(jobQueueFields)
	if before.meta.Annotations[kueueMinParallelism] != "" && p.startedByKueue([]template{t}) {
		fields = append(fields, partialAdmissionFields...)
	}
	return slices.DeleteFunc(fields, func(f queueField) bool {
		return len(f.of(t.written)) == 0 || f.differs(t.written, t.in(before.lastApplied)) || !p.written.authorship().applied(t.managed().field(f.path...))
	})
}

func (p *patcher) restoreQueueFields(t template, fields []queueField) {
	hasMetadata := t.written.Template.Metadata != nil
	for _, f := range fields {
		stored := f.of(t.stored)
		if len(stored) == 0 || !f.differs(t.written, t.stored) {
			continue
		}
		if !hasMetadata && slices.Contains(f.path, "metadata") {
			hasMetadata = p.add(Reapply, t.at.Field("template", "metadata"), struct{}{})
		}
		p.add(Reapply, t.at.Field(f.path...), stored)
	}
}

// startedByKueue looks at the pods' labels too, since Kueue can be set to manage workloads that name no queue.
// A controller's copy, such as MultiKueue's, has the annotation of an apply but is never applied.
func (p *patcher) startedByKueue(templates []template) bool {
	labels := p.stored.authorship().meta.Labels
	queued := labels[known.KueueQueueName] != "" || len(templates) > 0 && bytes.Contains(templates[0].stored.podMetadata().Labels, []byte(`"`+kueuePrefix))
	return queued && labels[workload.MultiKueueOrigin] == "" && len(p.stored.Metadata.OwnerReferences) == 0
}

func number(n *int32) (encoded jsontext.Value) {
	if n != nil {
		encoded = strconv.AppendInt(nil, int64(*n), 10)
	}
	return encoded
}

// differs takes an absent value, a null, and an empty list or mapping to be the same.
func (f queueField) differs(one, other *jobSpec) bool {
	decode := func(encoded jsontext.Value) (value any) {
		if json.Unmarshal(encoded, &value, apijson.Options) != nil || string(encoded) == "{}" || string(encoded) == "[]" {
			return nil
		}
		return value
	}
	a, b := f.of(one), f.of(other)
	return !bytes.Equal(a, b) && !reflect.DeepEqual(decode(a), decode(b))
}
