package validation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	"sigs.k8s.io/jobset/pkg/controllers"
	"sigs.k8s.io/jobset/pkg/util/placement"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Controllers join the names that an author writes into longer ones, so one bad name is refused in
// many places. This file traces such a refusal back to the name to change. It refuses nothing itself.

const (
	maxLabel = validation.DNS1123LabelMaxLength
	// maxCronJobName leaves room for the minute in each Job's name.
	maxCronJobName = 52
)

var (
	namePath         = fieldpath.New("metadata", "name")
	generateNamePath = fieldpath.New("metadata", "generateName")
)

// writtenName is a name as its author wrote it.
type writtenName struct {
	what, value string
	path        fieldpath.Path
	// format is for its characters, and use says what needs them so.
	format fault.Format
	use    string
	// suffix is what the API server appends to a generateName, and dropped is how much it cuts off first.
	suffix  string
	dropped int

	// cut is by how much it must shrink for all that is made from it to fit. tightest is what needs that cut.
	cut      int
	tightest *madeName
}

// madeName is a name that must fit a limit. A part that is in it twice is listed twice.
type madeName struct {
	what, value string
	limit       int
	parts       []*writtenName
	// longest is the part to shorten.
	longest *writtenName
}

// madeNames holds them by the field at which they are refused.
type madeNames map[string][]*madeName

func (m madeNames) add(field fieldpath.Path, what, value string, limit int, parts ...*writtenName) {
	longest := slices.MaxFunc(parts, func(a, b *writtenName) int { return cmp.Compare(len(a.value), len(b.value)) })
	made := &madeName{what, value, limit, parts, longest}
	m[field.String()] = append(m[field.String()], made)
	times := 0
	for _, part := range parts {
		if part == longest {
			times++
		}
	}
	if cut := (len(value) - limit + times - 1) / times; cut > longest.cut {
		longest.cut, longest.tightest = cut, made
	}
}

// addAlone adds a name that is also used just as it is.
func (m madeNames) addAlone(name *writtenName, limit int) *writtenName {
	m.add(name.path, "", name.value, limit, name)
	return name
}

// nameFaults returns the faults of the written names behind a refusal at field, if that is one of a name.
func (p *Pass) nameFaults(field fieldpath.Path) (faults []fault.Fault) {
	if p.cachedNames == nil {
		p.cachedNames = namesOf(p.Workload)
	}
	for _, made := range p.cachedNames[field.String()] {
		for _, part := range made.parts {
			if problem := part.misspelt(); problem != "" {
				faults = append(faults, fault.Fault{Path: part.path, Value: part.value, Text: problem})
			}
		}
		if len(made.value) > made.limit {
			faults = append(faults, fault.Fault{Path: made.longest.path, Value: made.longest.value, Text: made.longest.tooLong()})
		}
	}
	return faults
}

func (n *writtenName) misspelt() string {
	if n.value == "" {
		return n.what + " is missing. Write one in metadata.name"
	}
	advice := n.format.Misspelt(n.value)
	if advice == "" {
		return ""
	}
	return fmt.Sprintf("%s %s cannot be used %s. %s", n.what, text.Quote(strings.TrimSuffix(n.value, n.suffix)), n.use, strings.ReplaceAll(advice, n.suffix+`"`, `"`))
}

func (n *writtenName) tooLong() string {
	made := n.tightest
	if made.what == "" && n.suffix == "" {
		return fmt.Sprintf("%s has %d characters, and the limit is %d. Shorten it by %s", n.what, len(made.value), made.limit, text.Count(n.cut, "character"))
	}
	advice := "Shorten " + n.what + " by " + text.Count(n.cut+n.dropped, "character")
	if n.cut >= len(n.value)-len(n.suffix) {
		advice = "Shorten the names in it by " + text.Count(len(made.value)-made.limit+n.dropped, "character") + " in all"
	}
	return fmt.Sprintf("%s, such as %s, has %d characters, and the limit is %d. %s", cmp.Or(made.what, "the generated name"), text.Quote(made.value), len(made.value), made.limit, advice)
}

func namesOf(w *workload.Workload) madeNames {
	names := madeNames{}
	own := &writtenName{what: "the " + string(w.Kind) + "'s name", value: w.Meta.Name, path: namePath, format: fault.LongName, use: "in Kubernetes"}
	if prefix, generated := strings.CutSuffix(w.Meta.Name, workload.RandomSuffix); generated && w.Meta.GenerateName != "" {
		own.what, own.path = "the "+string(w.Kind)+"'s generateName", generateNamePath
		own.suffix, own.dropped = workload.RandomSuffix, len(w.Meta.GenerateName)-len(prefix)
	}
	switch {
	case w.Kind == workload.JobSet:
		own.format, own.use = fault.LetterName, "in the names of its Jobs and pods"
		names.addJobSet(w, names.addAlone(own, maxLabel))
	case w.Kind == workload.CronJob:
		names.addAlone(own, maxCronJobName)
	case ptr.Deref(w.Job.Spec.ManualSelector, false):
		names.addAlone(own, validation.DNS1123SubdomainMaxLength)
	default:
		names.addAlone(own, maxLabel)
	}
	if w.Kind != workload.JobSet && names.addHostname(own.path, w.Templates[0], own) {
		own.format, own.use = fault.ShortName, "in the hostnames of an Indexed Job's pods"
	}
	names[namePath.String()] = names[own.path.String()]
	return names
}

// addHostname reports whether the pods get one.
func (m madeNames) addHostname(field fieldpath.Path, t *workload.Template, parts ...*writtenName) bool {
	if t.Job == nil || !t.Indexed() || ptr.Deref(t.Job.Spec.Completions, 0) <= 0 {
		return false
	}
	m.add(field, "a pod's hostname", fmt.Sprint(t.Job.Name, "-", *t.Job.Spec.Completions-1), maxLabel, parts...)
	return true
}

func (m madeNames) addJobSet(w *workload.Workload, own *writtenName) {
	spec, templates := &w.JobSet.Spec, map[string]*writtenName{}
	for _, t := range w.Templates {
		parts, field := []*writtenName{own}, t.Root.Field("name")
		if t.Name != "" {
			templates[t.Name] = &writtenName{what: "the template's name", value: t.Name, path: field, format: fault.ShortName, use: "in the names and labels of its Jobs"}
			parts = append(parts, templates[t.Name])
		}
		m.addTemplate(w, t, field, parts)
		if group := spec.ReplicatedJobs[t.Index].GroupName; group != "" {
			m.addAlone(&writtenName{what: "the group's name", value: group, path: t.Root.Field("groupName"), format: fault.LetterName, use: "by JobSet"}, maxLabel)
		}
	}
	subdomain := own
	if written := spec.Network.Subdomain; written != "" {
		path := fieldpath.New("spec", "network", "subdomain")
		subdomain = m.addAlone(&writtenName{what: "the subdomain", value: written, path: path, format: fault.LetterName, use: "as the name of the JobSet's Service"}, maxLabel)
	}
	if spec.Coordinator != nil && templates[spec.Coordinator.ReplicatedJob] != nil {
		m.add(fieldpath.New("spec", "coordinator"), "the label with the coordinator's address", controllers.CoordinatorEndpoint(w.JobSet), maxLabel,
			own, templates[spec.Coordinator.ReplicatedJob], subdomain)
	}
	for _, claim := range w.Claims {
		name := &writtenName{
			what: "the claim's name", value: strings.TrimSuffix(claim.Claim.Name, "-"+own.value), path: claim.Path.Join(namePath), format: fault.ShortName, use: "as a volume's name",
		}
		m.add(name.path, "a claim's full name", claim.Claim.Name, maxLabel, name, own)
	}
}

func (m madeNames) addTemplate(w *workload.Workload, t *workload.Template, field fieldpath.Path, parts []*writtenName) {
	last, job := int(t.Replicas-1), &t.Written.Spec
	m.add(field, "a Job's name", placement.GenJobName(w.Meta.Name, t.Name, last), maxLabel, parts...)
	m.addHostname(field, t, parts...)
	if job.Completions != nil && ptr.Deref(job.CompletionMode, workload.JobSetCompletionMode) == batchv1.IndexedCompletion {
		pod := placement.GenPodName(w.Meta.Name, t.Name, strconv.Itoa(last), strconv.Itoa(int(*job.Completions-1)))
		m.add(field, "a pod's name", pod+"-"+workload.RandomSuffix, maxLabel, parts...)
	}
	if t.Job != nil && strings.HasSuffix(t.Pod().NodeSelector[jobset.NamespacedJobKey], t.Job.Name) {
		m.add(field, "the node selector for exclusive placement", t.Pod().NodeSelector[jobset.NamespacedJobKey], maxLabel, parts...)
	}
}
