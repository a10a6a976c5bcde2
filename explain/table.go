package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"

	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// Cause is a kind of failure.
type Cause string

// The causes.
const (
	Exit        Cause = "exit"
	Eviction    Cause = "eviction"
	Condition   Cause = "condition"
	PodDeadline Cause = "podDeadline"
	JobDeadline Cause = "jobDeadline"
)

// Row is one class of failures, and what follows when it happens every time.
type Row struct {
	Cause Cause `json:"cause"`
	// Failure words the class.
	Failure    string     `json:"failure"`
	Containers []string   `json:"containers,omitempty"`
	ExitCodes  *ExitCodes `json:"exitCodes,omitempty"`
	Verdict
}

// ExitCodes is the codes in Ranges or, if AllBut is set, all others but 0.
type ExitCodes struct {
	Ranges []failure.Range `json:"ranges,omitempty"`
	AllBut bool            `json:"allBut,omitempty"`
}

func exitCodes(codes failure.Codes) *ExitCodes {
	ranges, allBut := codes.Ranges()
	return &ExitCodes{ranges, allBut}
}

func (c *ExitCodes) String() string {
	words := make([]string, len(c.Ranges))
	for i, r := range c.Ranges {
		if words[i] = fmt.Sprint(r.First); r.Last != r.First {
			words[i] += fmt.Sprint("-", r.Last)
		}
	}
	switch list := strings.Join(words, ", "); {
	case !c.AllBut:
		return list
	case list == "":
		return "non-zero"
	default:
		return "non-zero but not " + list
	}
}

func (o *object) tabulate(t *workload.Template, job *failure.Job) Template {
	if job == nil {
		return Template{Name: t.Name, Summary: "no replicas, so nothing can fail"}
	}
	table := o.template(job)
	if t.Pods() <= 0 {
		return table
	}
	table.Rows = slices.Concat(o.exitRows(job), o.stopRows(job, Eviction, "eviction", evictionCodes, failure.Disrupted), o.conditionRows(job))
	if seconds := t.Pod().ActiveDeadlineSeconds; seconds != nil {
		table.Rows = append(table.Rows, o.stopRows(job, PodDeadline, fmt.Sprintf("pod deadline (%ds)", *seconds), evictionCodes)...)
	}
	if slices.ContainsFunc(table.Rows, func(r Row) bool { return r.SharedLimit }) {
		table.Notes = append(table.Notes, sharedNote(job))
	}
	if note := containersNote(job); note != "" {
		table.Notes = append(table.Notes, note)
	}
	if fate, set := o.model.DeadlineFate(job); set {
		words := fmt.Sprintf("Job deadline (%ds)", *t.Job.Spec.ActiveDeadlineSeconds)
		table.Rows = append(table.Rows, Row{Cause: JobDeadline, Failure: words, Verdict: o.verdict(job, fate)})
	} else {
		table.Notes = append(table.Notes, "The Job has no deadline (activeDeadlineSeconds).")
	}
	return table
}

func sharedNote(job *failure.Job) string {
	return fmt.Sprintf("(shared): all pods of a Job count against one backoffLimit (%d), so each failure of another pod leaves one attempt fewer.", *job.Template.Job.Spec.BackoffLimit)
}

// containersNote says that a regular container's failure does not end a pod that has others.
func containersNote(job *failure.Job) string {
	regular := slices.DeleteFunc(slices.Clone(job.Containers), func(c failure.Container) bool { return c.Init })
	if len(regular) < 2 || !slices.ContainsFunc(regular, func(c failure.Container) bool { return !c.Restarts.Has(1) }) {
		return ""
	}
	return fmt.Sprintf("The pod fails only once %s of %s have ended. Until then one that has failed stops nothing, and no rule acts.",
		text.Plural(len(regular)-1, "both", "all"), containerList(lists.Map(regular, func(c failure.Container) string { return c.Name })))
}

// sidecarNote says what changes when a sidecar, which is stopped as its pod fails, does not exit with 0.
func sidecarNote(job *failure.Job) string {
	for _, code := range stopCodes {
		for _, c := range job.Containers {
			if match := job.Match(failure.Pod{Exits: []failure.Exit{{Container: c.Name, Code: code}}}); c.Sidecar() && match.Rule != failure.NoRule {
				return fmt.Sprintf("This assumes that sidecar %s exits with 0 when its pod fails. If it is stopped with %d, as many are, rules[%d] (%s) takes every failure that no earlier rule does.",
					text.Quote(c.Name), code, match.Rule, match.Action)
			}
		}
	}
	return ""
}

// template returns what a table and a trace share.
func (o *object) template(job *failure.Job) Template {
	t, spec := job.Template, &job.Template.Job.Spec
	facts := []string{text.Count(t.Pods(), "pod") + " at a time", "restartPolicy " + string(t.Pod().RestartPolicy)}
	if o.Kind == workload.JobSet {
		facts[0] = text.Count(t.Replicas, "Job") + " of " + text.Count(t.Pods(), "pod")
	}
	limit := func(name string, value *int32) {
		if value != nil && *value != math.MaxInt32 {
			facts = append(facts, fmt.Sprint(name, " ", *value))
		}
	}
	limit("backoffLimit", spec.BackoffLimit)
	limit("backoffLimitPerIndex", spec.BackoffLimitPerIndex)
	limit("maxFailedIndexes", spec.MaxFailedIndexes)

	template := Template{Name: t.Name, Summary: strings.Join(facts, ", ")}
	note := func(format string, args ...any) {
		template.Notes = append(template.Notes, fmt.Sprintf(format, args...))
	}
	if manager := t.ForeignManager(); manager != "" {
		note("%s manages the Job; this is what Kubernetes' own controller would do.", text.Quote(manager))
	}
	if sidecar := sidecarNote(job); sidecar != "" {
		template.Notes = append(template.Notes, sidecar)
	}
	if o.model.ReadsMessages(job) {
		note("Message patterns were tried with the pod name %s.", job.PodWith(nil).Name)
		if t.Windows() {
			note("One exit code stands for all past %d that no rule lists.", failure.MaxLinuxCode)
		}
	}
	if o.Kind != workload.JobSet {
		return template
	}
	if seconds := o.JobSet.Spec.ActiveDeadlineSeconds; seconds != nil {
		note("The JobSet's own deadline (%ds) fails it whatever the rules say. It starts anew when all Jobs restart.", *seconds)
	}
	if policy := o.model.JobSet.Policy; policy != nil && policy.RestartStrategy == jobset.InPlaceRestart {
		note("Under InPlaceRestart, JobSet also holds restarts in place against maxRestarts, which is not shown.")
	}
	return template
}

// exitRows gives containers one row where they have the same codes and the same fate.
func (o *object) exitRows(job *failure.Job) []Row {
	var rows []Row
	var fates []failure.Fate
	byCodes := map[string][]int{}
	for _, c := range job.Containers {
		for _, class := range o.model.Classes(job, c) {
			codes := exitCodes(class.Codes)
			candidates := byCodes[codes.String()]
			if i := slices.IndexFunc(candidates, func(row int) bool { return fates[row].Like(class.Fate) }); i >= 0 {
				rows[candidates[i]].Containers = append(rows[candidates[i]].Containers, c.Name)
				continue
			}
			byCodes[codes.String()] = append(candidates, len(rows))
			rows = append(rows, Row{Cause: Exit, Containers: []string{c.Name}, ExitCodes: codes, Verdict: o.verdict(job, class.Fate)})
			fates = append(fates, class.Fate)
		}
	}
	for i := range rows {
		rows[i].Failure = strings.Join(rows[i].Containers, " or ") + " exits " + rows[i].ExitCodes.String()
	}
	return rows
}

// noCode stands for containers that never report an exit, as on a lost node.
const noCode = 0

var (
	stopCodes     = []int32{failure.Terminated, failure.Killed}
	evictionCodes = []int32{failure.Terminated, failure.Killed, noCode}
)

// stopRows covers a pod that is stopped from outside: in one row, unless its containers' exit code matters.
func (o *object) stopRows(job *failure.Job, cause Cause, words string, codes []int32, conditions ...failure.Condition) []Row {
	var fates []failure.Fate
	var groups [][]int32
	for _, code := range codes {
		fate := o.model.PodFate(job, job.Stopped(code, conditions...))
		if i := slices.IndexFunc(fates, fate.Like); i >= 0 {
			groups[i] = append(groups[i], code)
		} else {
			fates, groups = append(fates, fate), append(groups, []int32{code})
		}
	}
	rows := make([]Row, len(fates))
	for i, fate := range fates {
		rows[i] = Row{Cause: cause, Failure: words, Verdict: o.verdict(job, fate)}
		if len(fates) == 1 {
			break
		}
		var exits, ways []string
		// A pod past its deadline has failed even if its containers exit with 0, which no rule can match.
		if cause == PodDeadline && slices.Contains(groups[i], noCode) {
			exits = []string{"0"}
		}
		if codes := exitCodes(failure.Only(groups[i]...)); len(codes.Ranges) > 0 {
			rows[i].ExitCodes, exits = codes, append(exits, codes.String())
		}
		if len(exits) > 0 {
			ways = []string{"exit " + strings.Join(exits, ", ")}
		}
		if slices.Contains(groups[i], noCode) {
			ways = append(ways, "no exit code")
		}
		rows[i].Failure += " with " + strings.Join(ways, " or ")
	}
	return rows
}

// conditionRows covers the other pod conditions that reach a rule.
func (o *object) conditionRows(job *failure.Job) []Row {
	var rows []Row
	for rule := range job.Rules {
		for _, condition := range job.ReachingConditions(rule) {
			if condition != failure.Disrupted {
				fate := o.model.PodFate(job, job.PodWith(nil, condition))
				rows = append(rows, Row{Cause: Condition, Failure: "pod fails with " + conditionWords(condition), Verdict: o.verdict(job, fate)})
			}
		}
	}
	return rows
}
