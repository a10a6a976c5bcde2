package explain

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/workload"
)

// State is how far a Job or JobSet has come.
type State string

// The states. A Job is Failing or Succeeding while it waits for its last pods to stop.
const (
	Running    State = "running"
	Suspended  State = "suspended"
	Failing    State = "failing"
	Failed     State = "failed"
	Succeeding State = "succeeding"
	Succeeded  State = "succeeded"
)

// PostMortem says why a Job or JobSet ended, or where it stands.
type PostMortem struct {
	Name    string `json:"name"`
	State   State  `json:"state"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Why words the causes.
	Why        []string  `json:"why,omitempty"`
	FinishedAt time.Time `json:"finishedAt,omitzero"`
	// DeletedAt is when its own TTL deletes it.
	DeletedAt time.Time `json:"deletedAt,omitzero"`

	// PodRule, Restarts, Pods and PodsGone are a Job's. Pods lists those with something to report.
	PodRule  *PodRule    `json:"podRule,omitempty"`
	Restarts []Restarts  `json:"restarts,omitempty"`
	Pods     []PodReport `json:"pods,omitempty"`
	PodsGone bool        `json:"podsGone,omitempty"`

	// FailedJob, Decision and Jobs are a JobSet's.
	FailedJob string        `json:"failedJob,omitempty"`
	Decision  *Decision     `json:"decision,omitempty"`
	Jobs      []*PostMortem `json:"jobs,omitempty"`

	// owner is the kind of its controller, which may delete it without a TTL.
	owner string
}

// Restarts sums one container's restarts over the pods that count towards backoffLimit.
type Restarts struct {
	Container string `json:"container"`
	Count     int64  `json:"count"`
}

func (o *object) postMortem() *PostMortem {
	m := &PostMortem{Name: o.Meta.Name, State: Running}
	if o.Suspended() {
		m.State = Suspended
	}
	if owner := metav1.GetControllerOfNoCopy(o.Meta); owner != nil {
		m.owner = owner.Kind
	}
	if o.Kind == workload.JobSet {
		m.examineJobSet(o)
	} else {
		m.examineJob(o)
	}
	return m
}

func (m *PostMortem) say(format string, args ...any) {
	m.Why = append(m.Why, fmt.Sprintf(format, args...))
}

// finish dates the end by its condition, as the TTL controllers do: a failed Job has no completionTime.
func (m *PostMortem) finish(at metav1.Time, ttl *int32) {
	if m.FinishedAt = at.UTC(); ttl != nil && !at.IsZero() {
		m.DeletedAt = m.FinishedAt.Add(time.Duration(*ttl) * time.Second)
	}
}

func (m *PostMortem) failed() bool {
	return m.State == Failed || m.State == Failing
}

func (m *PostMortem) ending() failure.Ending {
	return failure.Ending{Reason: m.Reason, Message: m.Message}
}
