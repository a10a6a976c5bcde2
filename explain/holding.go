package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Holding is what a workload that makes no progress keeps from others.
type Holding struct {
	// Wanted is how many pods it should have at once. Placed have a node, and Running are among those.
	Wanted  int64 `json:"wanted"`
	Placed  int64 `json:"placed"`
	Running int64 `json:"running"`
	// Requests sums those of the placed pods.
	Requests corev1.ResourceList `json:"requests,omitempty"`
}

// holding returns nil if no pod has a node.
func (o *object) holding() *Holding {
	h := &Holding{Requests: corev1.ResourceList{}}
	o.eachPod(func(p *pod) {
		if p.ended() || !p.placed() {
			return
		}
		h.Placed++
		if slices.ContainsFunc(p.Status.ContainerStatuses, func(s containerStatus) bool { return s.State.Running != nil }) {
			h.Running++
		}
		for name, request := range p.requests {
			total := h.Requests[name]
			total.Add(request)
			h.Requests[name] = total
		}
	})
	if h.Placed == 0 {
		return nil
	}
	h.Wanted = max(o.wantedInAll(), h.Placed)
	return h
}

// wantedInAll is wantedPods for any kind. For a JobSet it includes the Jobs that are yet to be created.
func (o *object) wantedInAll() (wanted int64) {
	switch o.Kind {
	case workload.Job:
		return int64(o.wantedPods())
	case workload.JobSet:
		stages, _ := o.stages()
		for i, s := range stages {
			for _, job := range s.jobs {
				wanted += job.wantedInAll()
			}
			if absent := int64(s.Replicas) - max(int64(len(s.jobs)), int64(s.status.Succeeded)); absent > 0 && len(s.awaits) == 0 {
				wanted += absent * int64(o.Templates[i].Pods())
			}
		}
	default:
		for _, child := range o.children {
			wanted += child.wantedInAll()
		}
	}
	return wanted
}

func (h *Holding) String() string {
	verb := func(n int64, plural string) string { return text.Plural(int(n), plural+"s", plural) }
	words := fmt.Sprintf("%d of %s %s", h.Running, text.Count(h.Wanted, "pod"), verb(cmp.Or(h.Running, h.Wanted), "run"))
	if h.Placed > h.Running {
		words += fmt.Sprintf("; %d %s a node", h.Placed, text.Plural(int(h.Placed), "has", "have"))
	}
	if resources := resourceWords(h.Requests); resources != "" {
		words += fmt.Sprintf(", and %s %s", verb(h.Placed, "hold"), resources)
	}
	return words + "."
}

// resourceWords puts extended resources, such as accelerators, first.
func resourceWords(list corev1.ResourceList) string {
	var words []string
	for _, name := range slices.SortedFunc(maps.Keys(list), func(a, b corev1.ResourceName) int {
		return cmp.Or(cmp.Compare(strings.Count(string(b), "/"), strings.Count(string(a), "/")), cmp.Compare(a, b))
	}) {
		switch quantity := list[name]; {
		case quantity.IsZero():
		case strings.Contains(string(name), "/"):
			// The canonical form of 1000 is 1k.
			words = append(words, fmt.Sprint(quantity.Value(), " ", name))
		default:
			words = append(words, fmt.Sprint(quantity.String(), " ", name))
		}
	}
	return text.List("%s", words)
}
