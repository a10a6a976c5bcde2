package validation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/kubeapi"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

var quota = &Check{
	ID:      "quota",
	Level:   Warn,
	Blocks:  PodCreation,
	Reads:   ClusterView,
	Summary: "A ResourceQuota could not hold the workload even if nothing else ran.",
	Doc: "A quota on CPU or memory refuses a pod unless each container states that request or limit, or gets it from a LimitRange. " +
		"It also refuses the pods, Jobs and claims that go past its `hard` values. jobgate compares those with one pod, and with all the pods " +
		"that start together. Stages that wait for another to complete are counted apart, each with those whose readiness it waits for. " +
		"`count/pods` also counts finished pods, so it is compared with all completions.\n\nWhat is in use now is not read, since it will be freed.",
	Workload: checkQuotas,
}

const moreQuota = askAdministrator + " for more quota"

var oneObject = *resource.NewQuantity(1, resource.DecimalSI)

func checkQuotas(p *Pass) {
	if len(p.View.Quotas) == 0 {
		return
	}
	groups := startingTogether(p)
	for _, limits := range p.View.Quotas {
		earlier := len(p.findings)
		checkObjectQuota(p, limits)
		for _, together := range groups {
			checkPodQuota(p, limits, together)
		}
		if len(p.findings) == earlier {
			checkFinishedPods(p, limits)
		}
	}
}

func checkPodQuota(p *Pass, limits *corev1.ResourceQuota, templates []*workload.Template) {
	total, pods := corev1.ResourceList{}, int64(0)
	var charged []*workload.Template
	var perPod corev1.ResourceList
	for _, t := range templates {
		if p.Stopped() || !p.makesPods(t) || !scopeKnown(p, t, limits) {
			continue
		}
		charge := p.API.Charge(limits, p.admittedPod(t))
		switch needs, allows := excess(charge.Usage, limits); {
		case len(charge.Unspecified) > 0 && !p.View.LimitRangesUnread:
			reportUnspecified(p, t, limits)
		case needs != "":
			p.Report(t.PodPath(), "every pod is refused: one pod needs %s, and ResourceQuota %s allows %s. Ask for less, %s.", needs, text.Quote(limits.Name), allows, moreQuota)
		case len(charge.Usage) > 0:
			count := int64(t.Replicas) * int64(t.Pods())
			addUsage(total, charge.Usage, count)
			pods, charged, perPod = pods+count, append(charged, t), charge.Usage
		}
	}
	needs, allows := excess(total, limits)
	if needs == "" {
		return
	}
	path, fitting, whose := fieldpath.ReplicatedJobs, "Only some", " of "+text.List("%s", lists.Map(charged, func(t *workload.Template) string { return text.Quote(t.Name) }))
	if len(charged) == 1 {
		path, fitting, whose = charged[0].Path("spec", "parallelism"), fmt.Sprint("Only ", howManyFit(perPod, limits)), ""
	}
	p.Report(path, "%d pods%s at once need %s, and ResourceQuota %s allows %s. %s can start, and will hang if the work needs the rest. Run fewer or smaller pods, %s.",
		pods, whose, needs, text.Quote(limits.Name), allows, fitting, moreQuota)
}

// checkFinishedPods counts a pod for each completion that the workload needs. They stay until their Job is deleted.
func checkFinishedPods(p *Pass, limits *corev1.ResourceQuota) {
	const allPods = "count/pods"
	if _, limited := limits.Spec.Hard[allPods]; !limited || kubeapi.HasScope(limits) || p.Kind == workload.JobSet && p.JobSet.Spec.SuccessPolicy.Operator == jobset.OperatorAny {
		return
	}
	usage, path := corev1.ResourceList{}, fieldpath.ReplicatedJobs
	for _, t := range p.Templates {
		if !p.makesPods(t) || t.Job.Spec.SuccessPolicy != nil {
			continue
		}
		if p.Kind != workload.JobSet {
			path = t.Path("spec", "completions")
		} else if s := p.stages(); t.Job.Spec.TTLSecondsAfterFinished != nil || !s.targets.Has(t) && !s.prerequisites.Has(t) {
			continue
		}
		addUsage(usage, corev1.ResourceList{allPods: oneObject}, int64(t.Replicas)*int64(ptr.Deref(t.Job.Spec.Completions, t.Pods())))
	}
	if needs, allows := excess(usage, limits); needs != "" {
		p.Report(path, "the %s stops part of the way: its finished pods still count, so it takes %s, and ResourceQuota %s allows %s. Use fewer completions, %s.",
			p.Kind, needs, text.Quote(limits.Name), allows, moreQuota)
	}
}

// scopeKnown reports whether the view tells if the quota applies to the template's pods.
func scopeKnown(p *Pass, t *workload.Template, limits *corev1.ResourceQuota) bool {
	scopes := slices.Clone(limits.Spec.Scopes)
	if selector := limits.Spec.ScopeSelector; selector != nil {
		for _, expression := range selector.MatchExpressions {
			scopes = append(scopes, expression.ScopeName)
		}
	}
	byUnknownClass := t.Pod().PriorityClassName == "" && p.View.DefaultPriorityClass == nil && slices.Contains(scopes, corev1.ResourceQuotaScopePriorityClass)
	byUnknownDefaults := p.View.LimitRangesUnread && slices.Contains(scopes, corev1.ResourceQuotaScopeBestEffort)
	return !byUnknownClass && !byUnknownDefaults
}

func reportUnspecified(p *Pass, t *workload.Template, limits *corev1.ResourceQuota) {
	unscoped := &corev1.ResourceQuota{Spec: corev1.ResourceQuotaSpec{Hard: limits.Spec.Hard}}
	for c := range t.Containers() {
		alone := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Resources: resourcesIn(p.admittedPod(t), c)}}}}
		var fields []string
		for _, name := range p.API.Charge(unscoped, alone).Unspecified {
			// A quota's cpu and memory are short for the requests.
			if !strings.Contains(string(name), ".") {
				name = corev1.DefaultResourceRequestsPrefix + name
			}
			fields = append(fields, string(name))
		}
		if slices.Sort(fields); len(fields) > 0 {
			fields = slices.Compact(fields)
			p.Report(c.Path("resources"), "every pod is refused: ResourceQuota %s needs each container to state %s, and this one does not. Write %s under resources.",
				text.Quote(limits.Name), text.List("%s", fields), text.Plural(len(fields), "it", "them"))
		}
	}
}

// checkObjectQuota covers what a controller creates besides pods. Finished Jobs still count, so all stages add up.
func checkObjectQuota(p *Pass, limits *corev1.ResourceQuota) {
	usage := corev1.ResourceList{}
	for _, claim := range p.Claims {
		addUsage(usage, p.API.Charge(limits, claim.Claim).Usage, 1)
	}
	if !kubeapi.HasScope(limits) && p.Kind != workload.Job {
		for _, t := range p.Templates {
			addUsage(usage, corev1.ResourceList{"count/jobs.batch": oneObject}, int64(t.Replicas))
		}
		// A JobSet may share a Service that exists already only if it names a subdomain.
		if p.Kind == workload.JobSet && *p.JobSet.Spec.Network.EnableDNSHostnames && p.JobSet.Spec.Network.Subdomain == "" {
			usage[corev1.ResourceServices], usage["count/services"] = oneObject, oneObject
		}
	}
	if needs, allows := excess(usage, limits); needs != "" {
		p.Report(fieldpath.New("spec"), "the controller cannot create all that the %s needs: it takes %s, and ResourceQuota %s allows %s. Make it smaller, %s.",
			p.Kind, needs, text.Quote(limits.Name), allows, moreQuota)
	}
}

func addUsage(total, each corev1.ResourceList, count int64) {
	for name, amount := range each {
		amount = amount.DeepCopy()
		amount.Mul(count)
		amount.Add(total[name])
		total[name] = amount
	}
}

// excess words the amounts that go past the quota, and what it allows of each. Both are empty if all fit.
func excess(usage corev1.ResourceList, limits *corev1.ResourceQuota) (needs, allows string) {
	var needed, allowed []string
	for _, name := range slices.Sorted(maps.Keys(usage)) {
		if hard, limited := limits.Spec.Hard[name]; limited && hard.Cmp(usage[name]) < 0 {
			amount := usage[name]
			needed, allowed = append(needed, amount.String()+" "+strings.TrimPrefix(string(name), corev1.DefaultResourceRequestsPrefix)), append(allowed, hard.String())
		}
	}
	return text.List("%s", needed), text.List("%s", allowed)
}

func howManyFit(perPod corev1.ResourceList, limits *corev1.ResourceQuota) int64 {
	var counts []int64
	for name, amount := range perPod {
		hard := limits.Spec.Hard[name]
		// The small addition keeps a quotient that is whole from being rounded down.
		counts = append(counts, int64(min(hard.AsApproximateFloat64()/amount.AsApproximateFloat64()+1e-9, 1<<62)))
	}
	return slices.Min(counts)
}

// startingTogether groups the templates by the stages that must have completed before they are created.
func startingTogether(p *Pass) [][]*workload.Template {
	if p.Kind != workload.JobSet {
		return [][]*workload.Template{p.Templates}
	}
	s := p.stages()
	groups := lists.GroupBy(p.Templates, func(t *workload.Template) string { return string(s.completeBefore[t.Index].Bytes()) })
	for i, group := range groups {
		members := sets.New(group...)
		for _, t := range group {
			// A stage that was started earlier runs on beside one that waits only for its readiness.
			for _, dependency := range p.dependencies(t) {
				if earlier, waits := s.awaited(t, dependency); waits && t.Replicas > 0 && s.completeBefore[t.Index].Bit(earlier.Index) == 0 {
					members.Insert(earlier)
				}
			}
		}
		groups[i] = slices.SortedFunc(maps.Keys(members), func(a, b *workload.Template) int { return a.Index - b.Index })
	}
	return groups
}
