package cluster

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"iter"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/workload"
)

// StoredWorkload is a workload as the API server holds it, or else an error.
type StoredWorkload struct {
	Kind            workload.Kind
	Namespace, Name string
	JSON            []byte
	Err             error
	// Finished is true if it will create no more pods.
	Finished bool

	// started has the templates that have running pods, or have completed. A Job's has no name.
	started []string
}

// Workloads yields the stored JobSets, CronJobs and Jobs, but for the Jobs that one of the others created.
// namespace is empty for all. After an error it goes on with the next kind.
func (s *Snapshot) Workloads(ctx context.Context, namespace string) iter.Seq[*StoredWorkload] {
	return func(yield func(*StoredWorkload) bool) {
		for _, t := range []Type{jobSetType, cronJobType, jobType} {
			kind, resource := t.Kind, t.Resource
			if s.lost() != nil || kind == workload.JobSet && !s.serves(ctx, resource.GroupVersion()) {
				continue
			}
			for raw, err := range s.live.Client.List(ctx, Query{Resource: resource, Namespace: namespace}) {
				var stored *StoredWorkload
				if err == nil {
					stored, err = readStored(kind, raw)
				}
				switch {
				case apierrors.IsForbidden(err) && namespace == "":
					stored = &StoredWorkload{Err: fmt.Errorf("the %ss were not checked: you may not list them in all namespaces. Name one with -n", kind)}
				case err != nil:
					stored = &StoredWorkload{Err: fmt.Errorf("not all %ss were checked: %w", kind, err)}
				}
				if stored != nil && !yield(stored) {
					return
				}
			}
		}
	}
}

var finalConditions = []string{string(batchv1.JobComplete), string(batchv1.JobFailed), string(jobset.JobSetCompleted)}

// readStored returns nil for a Job that its parent covers.
func readStored(kind workload.Kind, raw []byte) (*StoredWorkload, error) {
	var object struct {
		Metadata apijson.Metadata `json:"metadata"`
		Status   struct {
			Conditions []metav1.Condition `json:"conditions"`
			// Active is a number in a Job, and a list in a CronJob.
			Active    any                          `json:"active"`
			Templates []jobset.ReplicatedJobStatus `json:"replicatedJobsStatus"`
		} `json:"status"`
	}
	if err := json.Unmarshal(raw, &object, apijson.Options); err != nil || workload.IsChild(kind, object.Metadata.OwnerReferences) {
		return nil, err
	}
	stored := &StoredWorkload{Kind: kind, Namespace: object.Metadata.Namespace, Name: object.Metadata.Name, JSON: raw}
	stored.Finished = object.Metadata.DeletionTimestamp != nil || slices.ContainsFunc(finalConditions, func(condition string) bool {
		return meta.IsStatusConditionTrue(object.Status.Conditions, condition)
	})
	if pods, _ := object.Status.Active.(float64); pods > 0 {
		stored.started = []string{""}
	}
	for _, template := range object.Status.Templates {
		if template.Active+template.Succeeded > 0 {
			stored.started = append(stored.started, template.Name)
		}
	}
	return stored, nil
}
