package validation

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

var limitRange = &Check{
	ID:      "limit-range",
	Level:   Warn,
	Blocks:  PodCreation,
	Reads:   ClusterView,
	Summary: "A LimitRange refuses the pods or a claim.",
	Doc: "A LimitRange first fills in the requests and limits that a container leaves out, and then holds each container, pod and " +
		"claim to its minimum, maximum and ratio. A default can also make a pod invalid, such as a default limit below the container's own request.",
	Workload: func(p *Pass) {
		for _, claim := range p.Claims {
			for _, limits := range p.View.LimitRanges {
				reportLimits(p, claim.Path.Field("spec", "resources"), "the claim is refused, so no Job is created", limits, kubeapi.ClaimLimitViolations(limits, claim.Claim))
			}
		}
	},
	Template: func(p *Pass, t *workload.Template) {
		if len(p.View.LimitRanges) == 0 || !p.makesPods(t) {
			return
		}
		pod := p.admittedPod(t)
		if faults := p.API.ResourceFaults(pod); len(faults) > 0 {
			reportUnfitDefaults(p, t, pod, faults)
			return
		}
		for _, limits := range p.View.LimitRanges {
			if len(p.API.LimitViolations(limits, pod)) > 0 {
				placeLimitViolations(p, t, pod, limits)
			}
		}
	},
}

// placeLimitViolations asks again for each container alone, since Kubernetes' errors do not name one.
func placeLimitViolations(p *Pass, t *workload.Template, pod *corev1.Pod, limits *corev1.LimitRange) {
	only := func(kind corev1.LimitType) *corev1.LimitRange {
		items := slices.DeleteFunc(slices.Clone(limits.Spec.Limits), func(item corev1.LimitRangeItem) bool { return item.Type != kind })
		return &corev1.LimitRange{Spec: corev1.LimitRangeSpec{Limits: items}}
	}
	const outcome = "every pod is refused"
	perContainer := only(corev1.LimitTypeContainer)
	for c := range t.Containers() {
		alone := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Resources: resourcesIn(pod, c)}}}}
		reportLimits(p, c.Path("resources"), outcome, limits, p.API.LimitViolations(perContainer, alone))
	}
	reportLimits(p, t.PodPath(), outcome, limits, p.API.LimitViolations(only(corev1.LimitTypePod), pod))
}

// resourcesIn returns a template's container as it is in a pod that was built from the template.
func resourcesIn(pod *corev1.Pod, c workload.Container) corev1.ResourceRequirements {
	if c.Init {
		return pod.Spec.InitContainers[c.Index].Resources
	}
	return pod.Spec.Containers[c.Index].Resources
}

func reportLimits(p *Pass, path fieldpath.Path, outcome string, limits *corev1.LimitRange, broken []string) {
	if len(broken) > 0 {
		p.Report(path, "%s: in LimitRange %s, %s. Write values that fit, %s.", outcome, text.Quote(limits.Name), strings.Join(broken, "; "), askAdministrator)
	}
}

func reportUnfitDefaults(p *Pass, t *workload.Template, pod *corev1.Pod, faults []fault.Fault) {
	names := lists.Map(p.View.LimitRanges, func(limits *corev1.LimitRange) string { return text.Quote(limits.Name) })
	ranges := text.Plural(len(names), "LimitRange ", "LimitRanges ") + text.List("%s", names)
	for c := range t.Containers() {
		given := resourcesIn(pod, c)
		for _, name := range slices.Sorted(maps.Keys(given.Limits)) {
			limit, request := given.Limits[name], given.Requests[name]
			if _, own := c.Resources.Limits[name]; !own && request.Cmp(limit) > 0 {
				p.Report(c.Path("resources", "limits"), "every pod is refused: it gets a default %s limit of %s from %s, which is below its request of %s. Write a %[1]s limit of at least %[4]s.",
					name, &limit, ranges, &request)
			}
		}
	}
	if !p.faulted(t, p.check) {
		p.Report(t.PodPath().Join(faults[0].Path), "every pod is refused once it has the defaults of %s: %s. Give each container its own requests and limits.", ranges, faults[0].Text)
	}
}
