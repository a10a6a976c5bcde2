package webhook

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// No label takes a user's text, so the number of series is bounded.
var (
	admissions = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "jobgate_admissions_total",
		Help: "Admission requests, by result: allowed, patched, denied or panicked.",
	}, []string{"path", "kind", "result"})

	findingCount = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "jobgate_findings_total",
		Help: "Findings and repairs, by outcome: denied, spared, warned, exempted or repaired.",
	}, []string{"id", "outcome"})
)

func outcome(response *admissionv1.AdmissionResponse) string {
	switch {
	case !response.Allowed:
		return "denied"
	case response.Patch != nil:
		return "patched"
	default:
		return "allowed"
	}
}
