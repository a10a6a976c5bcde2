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
	}, []string{"path", "kind", "operation", "result"})

	findingCount = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "jobgate_findings_total",
		Help: "Findings and repairs, by outcome: denied, spared, warned, exempted or repaired.",
	}, []string{"id", "outcome"})

	durations = promauto.With(metrics.Registry).NewHistogramVec(prometheus.HistogramOpts{
		Name:    "jobgate_admission_duration_seconds",
		Help:    "Time from a review's headers to its answer.",
		Buckets: []float64{0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2},
	}, []string{"path"})

	panics = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
		Name: "jobgate_panics_total",
		Help: "Recovered panics. Each admitted an object unchecked.",
	})

	refusals = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "jobgate_requests_refused_total",
		Help: "Requests that got an HTTP error in place of a verdict, by its status.",
	}, []string{"code"})

	shed = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
		Name: "jobgate_requests_shed_total",
		Help: "Reviews answered with 503 because too much work was in flight.",
	})

	certificateExpiry = promauto.With(metrics.Registry).NewGauge(prometheus.GaugeOpts{
		Name: "jobgate_certificate_expiry_timestamp_seconds",
		Help: "When the certificate being served expires.",
	})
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
