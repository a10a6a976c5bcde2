package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Refusal is a finding of jobgate's checks by which the API server refuses what a workload creates.
type Refusal struct {
	// Problem is JobRefused, ClaimRefused or PodsRefused.
	Problem        Problem
	Check, Message string
	// Template is the name of the JobSet's template that it is about, if it is about one.
	Template string
}

var (
	refusalSummaries = map[Problem]string{
		JobSetRefused:  "Trainer cannot create its JobSet",
		JobRefused:     "The API server refuses a Job",
		ClaimRefused:   "The API server refuses a PersistentVolumeClaim",
		ServiceRefused: "The API server refuses an object that its Jobs need",
		PodsRefused:    "The API server refuses its pods",
	}

	// refusalLead is what the Job and CronJob controllers put before the reason. It has a random pod name.
	refusalLead = regexp.MustCompile(`^Error creating( job)?: (pods "[^"]*" is forbidden: )?`)

	refusalHints = []hint{
		{"violates podsecurity", "Give the pod template the settings that the message names, and create the workload again."},
		{"count/pods=", "Finished pods count too, its own among them, until they are deleted."},
		{"exceeded quota", "If other work uses the quota, it starts when that ends. Otherwise ask for less, or have the ResourceQuota raised."},
		{"failed quota", "Set the requests and limits that the ResourceQuota needs on every container, and create the workload again."},
		{"usage per", "Bring the requests and limits within the namespace's LimitRange, and create the workload again."},
		{"ratio per", "Bring the requests and limits within the namespace's LimitRange, and create the workload again."},
		{"error looking up service account", "Create the ServiceAccount, or name one that exists."},
		{"no priorityclass", "Have the PriorityClass created, or name one that exists."},
		{"pod rejected: runtimeclass", "Have the RuntimeClass created, or name one that exists."},
		{"failed calling webhook", "An admission webhook does not answer. Ask the cluster's administrators."},
		{"denied", "Change the workload to meet the policy, or ask its owner for an exemption."},
		{"already exists", "Delete the object that has this name, or rename the workload."},
		{"is invalid", "Correct that field in the template, and create the workload again."},
	}
)

// refused quotes a refusal of one of so many equal objects, which the workload needs at once.
func refused(problem Problem, message string, objects int64, since time.Time) Diagnosis {
	return Diagnosis{
		Problem: problem, Summary: refusalSummaries[problem], Message: refusalLead.ReplaceAllString(message, ""), Since: since, state: Stuck,
		Advice: cmp.Or(beyondQuota(message, objects), advise(message, refusalHints, "Correct what the message names. The controller keeps trying.")),
	}
}

var quotaAmounts = regexp.MustCompile(`exceeded quota: .*, requested: (\S+), used: \S+, limited: (\S+)`)

// beyondQuota has advice if the objects would not fit the quota even if nothing else used it.
func beyondQuota(message string, objects int64) string {
	amounts := quotaAmounts.FindStringSubmatch(message)
	if amounts == nil {
		return ""
	}
	// Both lists have the same resources, in the same order.
	requested, limited := strings.Split(amounts[1], ","), strings.Split(amounts[2], ",")
	for i := range min(len(requested), len(limited)) {
		name, request, _ := strings.Cut(requested[i], "=")
		need, needErr := resource.ParseQuantity(request)
		limit, limitErr := resource.ParseQuantity(strings.TrimPrefix(limited[i], name+"="))
		if need.Mul(objects); needErr == nil && limitErr == nil && need.Cmp(limit) > 0 {
			return fmt.Sprintf("It needs %s %s at once, and the ResourceQuota allows %s, so other work ending does not help. Ask for less, or have the quota raised.", &need, name, &limit)
		}
	}
	return ""
}

// foretoldRefusals stands in for events, which expire after an hour and which the API server drops if they are too long.
// It looks for what refuses a Job's pods, or the Jobs and claims of another kind.
func (x examiner) foretoldRefusals(o *object, since time.Time) (found []Diagnosis) {
	refusals := x.refusalsOf(o)
	// The pods of several Jobs may each fit a quota, and not all together.
	if len(refusals) == 0 && o.parent != nil && o.parent.Kind == workload.JobSet {
		refusals = x.refusalsOf(o.parent)
	}
	for _, r := range refusals {
		elsewhere := o.Kind == workload.Job && r.Template != "" && r.Template != o.Meta.Labels[jobset.ReplicatedJobNameKey]
		if (r.Problem == PodsRefused) != (o.Kind == workload.Job) || elsewhere {
			continue
		}
		d := refused(r.Problem, fmt.Sprintf("[%s] %s", r.Check, r.Message), 1, since)
		d.Advice = "Do as the check says. If that changes the template, create the workload again. No event of this refusal was seen: jobgate's checks found it."
		found = append(found, d)
	}
	return found
}

func (x examiner) refusalsOf(o *object) []Refusal {
	if x.Refusals == nil {
		return nil
	}
	if o.refusals == nil {
		o.refusals = new(x.Refusals(o.Workload))
	}
	return *o.refusals
}

// noStatus covers a stored object on which no controller has written.
func (x examiner) noStatus(o *object) []Diagnosis {
	created := o.Meta.CreationTimestamp.Time
	d := Diagnosis{
		Problem: NoController, Summary: "No controller has written its status", Since: created, state: x.after(reactionTime, created),
		Advice: fmt.Sprintf("Check that the %s controller is running, and read its log.", o.Kind), Command: o.reference().kubectl("describe"),
	}
	if o.manager != "" {
		d.Summary = fmt.Sprintf("Its managedBy leaves it to %s, which has written no status", text.Quote(o.manager))
		d.Advice, d.Command = "Check that this controller is running. managedBy cannot be changed, so to drop it, create the workload again.", ""
	}
	return []Diagnosis{d}
}

// managedElsewhere covers an object that another controller runs, often in another cluster. ready is what its status says.
func (x examiner) managedElsewhere(o *object, ready bool) []Diagnosis {
	if !o.hasStatus {
		return x.noStatus(o)
	}
	if ready {
		return nil
	}
	return []Diagnosis{{
		Problem: UnknownProblem, Summary: fmt.Sprintf("Its managedBy leaves it to %s, and none of its pods were seen here", text.Quote(o.manager)),
		Advice: "Explain it in the cluster where it runs.", state: Unknown,
	}}
}

// unexplained is the diagnosis where something is missing and nothing says why.
func (x examiner) unexplained(o *object, symptom string, since time.Time) Diagnosis {
	d := Diagnosis{Problem: UnknownProblem, Summary: symptom + " yet", Since: since, state: x.after(reactionTime, since)}
	if d.state == Stuck {
		d.Summary = symptom + ", and the cause is unknown"
		d.Advice = fmt.Sprintf("No event that was seen says why, and events expire after an hour. Read the %s controller's log.", o.Kind)
		if x.Incomplete {
			d.Advice = "Not everything that could tell was read; the notes say what is missing. Try again with permission to read it."
		}
		d.Command = o.reference().kubectl("describe")
	}
	return d
}
