package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

const (
	labelWidth = 10
	// maxEntries is how many causes, groups of pods, Jobs or restarts the text shows. JSON has them all.
	maxEntries = 5
)

// causeLabels are for the states in which nothing need be wrong.
var causeLabels = map[State]string{Starting: "Waiting", Running: "Note"}

// fields writes labelled paragraphs.
type fields struct {
	*page
	indent string
}

func (f fields) lead(label string) string {
	return fmt.Sprintf("%s%-*s", f.indent, labelWidth, label)
}

// field writes the label beside the first of the paragraphs.
func (f fields) field(label string, paragraphs ...string) {
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			f.paragraph(f.lead(label), "%s", paragraph)
			label = ""
		}
	}
}

// command breaks a long command so that a shell takes it as one.
func (f fields) command(command string) {
	const continued = " \\"
	lead := f.lead("")
	if command != "" {
		f.WriteString(lead + strings.Join(wrap(command, pageWidth-len(lead)-len(continued)), continued+"\n"+lead) + "\n")
	}
}

// postMortem gives the answer first, and then the evidence.
func (f fields) postMortem(m *PostMortem, now time.Time) {
	if m.Cause == nil && (m.State == Running || m.State == Scheduled) {
		f.healthy(m)
		return
	}
	f.field("State", m.stateWords())
	if d := m.Cause; d != nil {
		f.field(cmp.Or(causeLabels[m.State], "Cause"), d.String())
		if m.object.Kind != workload.Job || len(d.Pods) > 0 {
			f.field("Where", d.where())
		}
		if !d.Since.IsZero() && m.State != Failed && d.Since.Before(now.Add(time.Second)) {
			f.field("Since", fmt.Sprintf("%s (%s)", timestamp(d.Since), duration.HumanDuration(now.Sub(d.Since))))
		}
		if m.State != Starting || d.Problem == PodsFailing || d.Problem == PodFailed {
			f.field("Do", d.Advice)
			f.command(d.Command)
		}
		f.field("Effect", d.Effects...)
	}
	if m.Holding != nil {
		f.field("Holding", m.Holding.String())
	}
	f.field("Also", atMost(lists.Map(m.Also, func(d Diagnosis) string { return strings.TrimSpace(d.String() + " " + d.where()) }), "cause")...)
	f.evidence(m, m.explainedPods())
}

func (f fields) healthy(m *PostMortem) {
	shown := m
	if m.JobSet != nil {
		shown = m.JobSet
	}
	f.field("State", strings.Join(append([]string{string(m.State) + " and healthy."}, shown.Why...), " "))
	if m.object.Kind != workload.CronJob {
		f.history(shown, nil)
	}
}

func (m *PostMortem) stateWords() string {
	if m.Reason == "" {
		return string(m.State)
	}
	return fmt.Sprintf("%s with %s", m.State, m.Reason)
}

func (d *Diagnosis) where() string {
	var places []string
	if len(d.Jobs) > 0 {
		places = append(places, text.Plural(len(d.Jobs), "Job ", "Jobs ")+fewNames(d.Jobs)+".")
	}
	if len(d.Pods) > 0 {
		places = append(places, text.Plural(len(d.Pods), "Pod ", "Pods ")+fewNames(d.Pods)+".")
	}
	return strings.Join(places, " ")
}

// explainedPods is the active pods that a diagnosis already covers.
func (m *PostMortem) explainedPods() map[string]bool {
	explained := map[string]bool{}
	for _, d := range m.diagnoses {
		for _, name := range d.Pods {
			explained[name] = d.Problem != PodsFailing && !m.failed()
		}
	}
	return explained
}

func (f fields) evidence(m *PostMortem, explained map[string]bool) {
	if m.Cause == nil || m.Cause.Message != m.Message {
		f.field("Message", m.Message)
	}
	switch {
	case m.failed():
		f.field("Why", m.Why...)
	case m.JobSet != nil && m.State != Succeeded:
		f.evidence(m.JobSet, explained)
		return
	case m.object.hasStatus && !m.object.suspended || m.object.Kind == workload.CronJob:
		f.field("Progress", m.Why...)
	}
	if m.object.Kind != workload.CronJob {
		f.history(m, explained)
	}
	if !m.FinishedAt.IsZero() {
		f.field("Finished", timestamp(m.FinishedAt))
		f.field("Deletion", m.deletion())
	}
	f.failedChildren(m, explained)
}

// history writes what has gone wrong in pods, and a JobSet's restarts. The pods of a failed Job are left to its own section.
func (f fields) history(m *PostMortem, explained map[string]bool) {
	pods := slices.Clone(m.Pods)
	for _, job := range m.Jobs {
		if !job.failed() {
			pods = append(pods, job.Pods...)
		}
	}
	f.pods(slices.DeleteFunc(pods, func(r PodReport) bool { return explained[r.Name] }))
	if len(m.SharedNodes) > 0 {
		shares := lists.Map(m.SharedNodes, func(n NodeFailures) string { return fmt.Sprintf("%d on %s", n.Pods, n.Node) })
		f.field("Nodes", fmt.Sprintf("Failures share a node: of %s, %s.", text.Count(len(m.failedPods()), "failed pod"), text.List("%s", shares)))
	}
	moments := lists.Map(m.Timeline, func(moment Moment) string { return timestamp(moment.At) + " " + moment.Text })
	if earlier := len(moments) - maxEntries; earlier > 0 {
		moments = append([]string{text.Count(earlier, "earlier restart") + ", and then:"}, moments[earlier:]...)
	}
	f.field("Timeline", moments...)
}

func (f fields) pods(pods []PodReport) {
	lines := lists.Map(lists.GroupBy(pods, func(r PodReport) string { return r.Summary }), func(group []PodReport) string {
		names := fewNames(lists.Map(group, PodReport.name))
		if group[0].Phase == corev1.PodFailed && !group[0].Stopped {
			names = text.List("%s", lists.Map(group, func(r PodReport) string { return r.Name + detail("", onNode(r.Node)) }))
		}
		return names + " " + group[0].Summary + "."
	})
	f.field(text.Plural(len(pods), "Pod", "Pods"), atMost(lines, "group")...)
}

func onNode(node string) string {
	if node == "" {
		return ""
	}
	return "on " + node
}

// failedChildren gives a section to each Job or JobSet that failed, but one to all that failed alike.
func (f fields) failedChildren(m *PostMortem, explained map[string]bool) {
	children := m.Jobs
	if m.JobSet != nil {
		children = []*PostMortem{m.JobSet}
	}
	children = slices.DeleteFunc(slices.Clone(children), func(child *PostMortem) bool {
		return !child.failed() || m.object.Kind == workload.CronJob && (m.Cause == nil || !slices.Contains(m.Cause.Jobs, child.Name))
	})
	if i := slices.IndexFunc(children, func(job *PostMortem) bool { return job.Name == m.FailedJob }); i > 0 {
		children[0], children[i] = children[i], children[0]
	}
	groups := lists.GroupBy(children, func(child *PostMortem) string {
		return child.stateWords() + fmt.Sprint(sortedOnce(lists.Map(child.Pods, func(r PodReport) string { return r.Summary }), strings.Clone))
	})
	for _, group := range groups[:min(len(groups), maxEntries)] {
		first, inner := group[0], fields{f.page, f.indent + "  "}
		f.gap()
		f.paragraph(f.indent, "%s %s", first.object.Kind, first.Name)
		inner.field("State", first.stateWords())
		inner.evidence(first.under(m), explained)
		if others := lists.Map(group[1:], func(child *PostMortem) string { return child.Name }); len(others) > 0 {
			inner.field("Alike", fewNames(others)+" failed in the same way.")
		}
	}
	if len(groups) > maxEntries {
		f.gap()
		f.paragraph(f.indent, "Jobs failed in %s. --output json has them all.", text.Count(len(groups)-maxEntries, "more way"))
	}
}

// under returns a child's report without what its parent's has said.
func (m *PostMortem) under(parent *PostMortem) *PostMortem {
	rest := *m
	if rest.Cause = nil; len(parent.SharedNodes) > 0 {
		rest.SharedNodes = nil
	}
	return &rest
}

func atMost(lines []string, noun string) []string {
	if len(lines) <= maxEntries {
		return lines
	}
	return append(lines[:maxEntries], fmt.Sprintf("--output json has %s.", text.Count(len(lines)-maxEntries, "more "+noun)))
}

func (m *PostMortem) deletion() string {
	switch owner := m.object.metadata().controller(); {
	case !m.DeletedAt.IsZero():
		return timestamp(m.DeletedAt) + ", by ttlSecondsAfterFinished"
	case owner.Kind != "":
		return "left to its " + owner.Kind
	case m.object.Kind == TrainJob:
		return ""
	default:
		return "never by itself: it has no ttlSecondsAfterFinished"
	}
}
