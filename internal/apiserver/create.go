package apiserver

import (
	"context"
	"errors"
	"slices"
	"strings"
	_ "time/tzdata" // a CronJob's timeZone must resolve in an image that has no zone files

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/operation"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/batch"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/registry/batch/cronjob"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/core/persistentvolumeclaim"
)

// standInUID takes the place of the uid that the API server would assign.
const standInUID = "00000000-0000-0000-0000-000000000000"

// Declarative validation finds the API version in the request's context.
var (
	batchRequest = request.WithRequestInfo(context.Background(), &request.RequestInfo{APIGroup: batchv1.GroupName, APIVersion: "v1"})
	coreRequest  = request.WithRequestInfo(context.Background(), &request.RequestInfo{APIVersion: "v1"})
)

// CreateJob returns what the API server would refuse in a Job that has its defaults, a name and a namespace.
func (s *Server) CreateJob(defaulted *batchv1.Job) []Fault {
	return s.faults(defaulted, func() field.ErrorList { return createJob(defaulted) })
}

// CreateChildJob is CreateJob for a Job that a controller sends. On the way its empty lists become
// absent ones, which matters where validation forbids a list that is merely present.
func (s *Server) CreateChildJob(defaulted *batchv1.Job) []Fault {
	return s.faults(defaulted, func() field.ErrorList {
		errs := createJob(defaulted)
		if !slices.ContainsFunc(errs, func(err *field.Error) bool { return err.Type == field.ErrorTypeForbidden }) {
			return errs
		}
		wire, err := defaulted.Marshal()
		sent := &batchv1.Job{}
		utilruntime.Must(errors.Join(err, sent.Unmarshal(wire)))
		return createJob(sent)
	})
}

func createJob(defaulted *batchv1.Job) field.ErrorList {
	internal := convert(copyToValidate(defaulted), &batch.Job{})
	avoidPanic(&internal.Spec)
	prepare(batchRequest, job.Strategy, internal)

	// This is rest.ValidateCreate, without its deep copy for a Job that the declarative validator passes,
	// and without its second look at metadata that Validate has held to stricter rules.
	errs, config := job.Strategy.Validate(batchRequest, internal), job.Strategy.DeclarativeValidationConfig(batchRequest, internal, nil)
	if len(legacyscheme.Scheme.Validate(batchRequest, config.Options, convert(internal, &batchv1.Job{}))) > 0 {
		errs = job.Strategy.ValidateDeclaratively(batchRequest, internal, nil, errs, operation.Create, config)
	}
	return slices.DeleteFunc(errs, suggestsAlways)
}

// CreateCronJob is CreateJob for a CronJob.
func (s *Server) CreateCronJob(defaulted *batchv1.CronJob) []Fault {
	return s.faults(defaulted, func() field.ErrorList {
		internal := convert(defaulted.DeepCopy(), &batch.CronJob{})
		avoidPanic(&internal.Spec.JobTemplate.Spec)
		return create(batchRequest, cronjob.Strategy, internal)
	})
}

// CreateClaim is CreateJob for a PersistentVolumeClaim.
func (s *Server) CreateClaim(defaulted *corev1.PersistentVolumeClaim) []Fault {
	return s.faults(defaulted, func() field.ErrorList {
		return create(coreRequest, persistentvolumeclaim.Strategy, convert(defaulted.DeepCopy(), &core.PersistentVolumeClaim{}))
	})
}

func create(ctx context.Context, strategy rest.RESTCreateStrategy, internal runtime.Object) field.ErrorList {
	prepare(ctx, strategy, internal)
	return slices.DeleteFunc(rest.ValidateCreate(ctx, internal, strategy), suggestsAlways)
}

func prepare(ctx context.Context, strategy rest.RESTCreateStrategy, internal runtime.Object) {
	metadata, err := meta.Accessor(internal)
	utilruntime.Must(err)
	if metadata.GetUID() == "" {
		metadata.SetUID(standInUID)
	}
	strategy.PrepareForCreate(ctx, internal)
}

// suggestsAlways picks out the pod's complaint about a restartPolicy. The Job makes its own, without
// offering a value that it would refuse.
func suggestsAlways(err *field.Error) bool {
	return strings.HasSuffix(err.Field, ".template.spec.restartPolicy") && strings.Contains(err.Detail, `"Always"`)
}

// avoidPanic hides a successPolicy that Kubernetes would compare with a nil completions. The Job
// is still refused, for the missing completions.
func avoidPanic(spec *batch.JobSpec) {
	if spec.Completions == nil && spec.CompletionMode != nil && *spec.CompletionMode == batch.IndexedCompletion {
		spec.SuccessPolicy = nil
	}
}
