package validation

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/known"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

var resourceTypo = &Check{
	ID:      "resource-typo",
	Level:   Warn,
	Summary: "A resource has a unit or a name that cannot be meant.",
	Doc: "`cpu: 500M` is 500 million CPUs, a memory limit of `512` is 512 bytes, and no node offers `nvidia.com/gpus`. " +
		"The API server accepts them all, and the pod never runs.\n\n" +
		"A name is reported if it differs from that of a well-known device by case, a plural, swapped letters or a slip " +
		"in the domain. Real relatives pass, such as `nvidia.com/mig-1g.5gb`, `nvidia.com/gpumem` and `nvidia.com/pgpu`.",
	Template: func(p *Pass, t *workload.Template) {
		if t.Pods() <= 0 {
			return
		}
		if resources := t.Pod().Resources; resources != nil {
			checkResources(p, resources, t.PodPath)
		}
		for c := range t.Containers() {
			checkResources(p, &c.Resources, c.Path)
		}
	},
}

const (
	// No node has tooManyCPUs. A limit may be set high on purpose, but not to a million.
	tooManyCPUs = 4000
	million     = 1e6
	// No container starts in tooFewBytes of memory.
	tooFewBytes = 1 << 20
)

func checkResources(p *Pass, resources *corev1.ResourceRequirements, path func(...string) fieldpath.Path) {
	report := func(list string, name corev1.ResourceName, format string, args ...any) {
		p.Report(path("resources", list).Key(string(name)), format, args...)
	}
	request, requested := resources.Requests[corev1.ResourceCPU]
	limit, limited := resources.Limits[corev1.ResourceCPU]
	switch asked, most := request.AsApproximateFloat64(), limit.AsApproximateFloat64(); {
	case limited && asked > most:
		// The API server refuses this.
	case asked >= tooManyCPUs:
		report("requests", corev1.ResourceCPU, "the pod stays Pending: %s", cpuAdvice(request))
	case !requested && most >= tooManyCPUs:
		report("limits", corev1.ResourceCPU, "the pod stays Pending: %s", cpuAdvice(limit))
	case most >= million:
		report("limits", corev1.ResourceCPU, "the limit is beyond any node: %s", cpuAdvice(limit))
	}

	// Kubernetes itself warns of a fraction of a byte, and refuses a request above the limit.
	request, limit = resources.Requests[corev1.ResourceMemory], resources.Limits[corev1.ResourceMemory]
	if size := limit.AsApproximateFloat64(); size > 0 && size < tooFewBytes && limit.MilliValue()%1000 == 0 && request.AsApproximateFloat64() <= size {
		report("limits", corev1.ResourceMemory, "no container can start in %s of memory. Write the size with Mi or Gi, as in 512Mi.", text.Count(limit.Value(), "byte"))
	}

	// An extended resource is valid only with a limit.
	var misspelt []corev1.ResourceName
	for name, amount := range resources.Limits {
		if meantResource(name) != "" && !amount.IsZero() {
			misspelt = append(misspelt, name)
		}
	}
	slices.Sort(misspelt)
	for _, name := range misspelt {
		report("limits", name, "the pod stays Pending, unless a node offers a resource named %s. Write %s.", text.Quote(name), meantResource(name))
	}
}

func cpuAdvice(amount resource.Quantity) string {
	written := amount.String()
	if digits, mega := strings.CutSuffix(strings.TrimSuffix(written, "i"), "M"); mega {
		return fmt.Sprintf("%s counts CPUs in millions. Write %sm, with a small m for thousandths.", text.Quote(written), digits)
	}
	return fmt.Sprintf("%s is more CPUs than any node has. Write whole CPUs, as in 4, or thousandths, as in 500m.", text.Quote(written))
}

// meantResource returns the well-known extended resource of which name is a misspelling, or "".
func meantResource(name corev1.ResourceName) string {
	domain, device, extended := strings.Cut(strings.ToLower(string(name)), "/")
	if !extended || slices.Contains(known.ExtendedResources, string(name)) {
		return ""
	}
	for _, meant := range known.ExtendedResources {
		meantDomain, meantDevice, _ := strings.Cut(meant, "/")
		// One letter more or less in a device's name often makes another real device, as in vgpu.
		if (device == meantDevice+"s" || sameLetters(device, meantDevice)) &&
			(sameLetters(domain, meantDomain) || text.Distance(domain, meantDomain) == 1 || withoutEnding(domain) == withoutEnding(meantDomain)) {
			return meant
		}
	}
	return ""
}

func sameLetters(a, b string) bool {
	return len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// withoutEnding drops the .com of a domain, or whatever stands in its place.
func withoutEnding(domain string) string {
	before, _, _ := strings.CutLast(domain, ".")
	return before
}
