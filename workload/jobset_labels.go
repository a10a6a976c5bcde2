package workload

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	"sigs.k8s.io/jobset/pkg/constants"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
)

// The controller writes a dozen keys into the labels and annotations of each Job and of its pods.
// Validating them all costs more than validating the rest of a small Job, so they are left out
// wherever they cannot change the verdict.

const (
	keyPrefix = "jobset.sigs.k8s.io/"
	// bookkeepingBytes is more than all the controller's annotations take.
	bookkeepingBytes = 4096
)

// nameLabel is a label whose value the author chose, and which may therefore be invalid.
type nameLabel struct {
	key, value string
	source     fieldpath.Path
}

func (t *Template) nameLabels() []nameLabel {
	p := t.parent
	labels := []nameLabel{
		{jobset.JobSetNameKey, p.Name, namePath},
		{jobset.ReplicatedJobNameKey, t.Name, t.Root.Field("name")},
		{jobset.GroupNameKey, groupName(&p.Spec.ReplicatedJobs[t.Index]), t.Root.Field("groupName")},
	}
	if c := p.Spec.Coordinator; c != nil {
		endpoint := fmt.Sprintf("%s-%s-%d-%d.%s", p.Name, c.ReplicatedJob, c.JobIndex, c.PodIndex, p.subdomain())
		labels = append(labels, nameLabel{jobset.CoordinatorKey, endpoint, fieldpath.New("spec", "coordinator")})
	}
	return labels
}

// Submitted returns a Job that the API server refuses exactly when it refuses the template's real
// ones. Callers must not change it.
func (t *Template) Submitted() *batchv1.Job {
	if t.parent != nil && t.bookkeepingMatters() {
		return t.Child()
	}
	return t.submitted
}

// bookkeepingMatters reports whether one of the controller's keys is invalid, a selector may read
// them, they may overwrite the author's, or they may push the annotations over their limit.
func (t *Template) bookkeepingMatters() bool {
	matters := t.Written.Spec.Selector != nil ||
		slices.ContainsFunc(t.nameLabels(), func(l nameLabel) bool { return len(content.IsLabelValue(l.value)) > 0 })
	for _, meta := range []*metav1.ObjectMeta{&t.Written.ObjectMeta, &t.Written.Spec.Template.ObjectMeta} {
		for key := range meta.Labels {
			matters = matters || strings.HasPrefix(key, keyPrefix)
		}
	}
	for _, annotations := range []map[string]string{t.submitted.Annotations, t.submitted.Spec.Template.Annotations} {
		size := bookkeepingBytes
		for key, value := range annotations {
			size += len(key) + len(value)
		}
		matters = matters || size > apivalidation.TotalAnnotationSizeLimitB
	}
	return matters
}

// Child returns a copy of the template's last Job in full, as it is sent to the API server, with the API's defaults.
func (t *Template) Child() *batchv1.Job {
	job := t.submitted.DeepCopy()
	if t.parent == nil {
		return job
	}
	keys := t.parent.bookkeeping(t)
	for _, label := range t.nameLabels() {
		keys[label.key] = label.value
	}
	for _, meta := range []*metav1.ObjectMeta{&job.ObjectMeta, &job.Spec.Template.ObjectMeta} {
		for key, value := range keys {
			metav1.SetMetaDataLabel(meta, key, value)
			metav1.SetMetaDataAnnotation(meta, key, value)
		}
	}
	return job
}

func (p *jobSetParent) bookkeeping(t *Template) map[string]string {
	hash := sha1.Sum([]byte(p.Namespace + "/" + t.submitted.Name))
	return map[string]string{
		jobset.JobSetUIDKey:          cmp.Or(string(p.UID), fault.StandInUID),
		jobset.JobKey:                hex.EncodeToString(hash[:]),
		constants.RestartsKey:        "0",
		jobset.JobIndexKey:           strconv.Itoa(int(t.Replicas - 1)),
		jobset.ReplicatedJobReplicas: strconv.Itoa(int(t.Replicas)),
		jobset.JobGlobalIndexKey:     strconv.FormatInt(t.globalIndex, 10),
		jobset.GlobalReplicasKey:     strconv.FormatInt(p.replicas, 10),
		jobset.JobGroupIndexKey:      strconv.FormatInt(t.groupIndex, 10),
		jobset.GroupReplicasKey:      strconv.FormatInt(p.groupReplicas[groupName(&p.Spec.ReplicatedJobs[t.Index])], 10),
	}
}
