package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/internal/lists"
)

const (
	readLog     = "Read the container's log."
	podsNotSeen = "The pods that failed were not seen. If they are gone, look for their logs in the cluster's log store."
)

func exitAdvice(reason string) string {
	switch reason {
	case "OOMKilled":
		return "It ran out of memory. Raise its memory limit, or have it use less."
	case "StartError", "ContainerCannotRun":
		return "Check the container's command, and that its image has it."
	default:
		return readLog
	}
}

// blamePods describes the most common failure among the pods, or of equally common ones the earliest.
func blamePods(failed []PodReport) Diagnosis {
	groups := lists.GroupBy(failed, func(r PodReport) string { return r.Summary })
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b PodReport) int { return a.endedAt.Compare(b.endedAt) })
	}
	group := slices.MinFunc(groups, func(a, b []PodReport) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), a[0].endedAt.Compare(b[0].endedAt))
	})
	first, last := group[0], group[len(group)-1]
	d := Diagnosis{Problem: PodFailed, Summary: "A pod failed", Message: first.fault, Since: first.endedAt, Pods: lists.Map(group, PodReport.name)}
	if len(group) > 1 {
		d.Summary = fmt.Sprint(len(group), " pods failed")
	}
	d.Advice, d.Command = "Look at the pod's status and events.", last.pod.reference().kubectl("describe")
	for _, c := range last.Containers {
		if exit := cmp.Or(c.Exit, c.LastExit); exit != nil && exit.Code != 0 && last.pod.Status.Reason == "" {
			d.Advice, d.Command = exitAdvice(exit.Reason), last.pod.logs(c.Name)
			break
		}
	}
	if last.Disrupted {
		d.Advice, d.Command = "The cluster stopped the pod. A podFailurePolicy rule that ignores DisruptionTarget keeps that from counting.", ""
	}
	return d
}

// concludeFailure gives the cause of a workload that has failed. culprit is the Job or JobSet that failed it, if that is known.
func (m *PostMortem) concludeFailure(culprit *PostMortem, others ...Diagnosis) {
	var failed, restarted []PodReport
	for _, r := range m.Pods {
		named := strings.Contains(m.Message, "/"+r.Name+" ")
		ignored := r.PodRule != nil && r.PodRule.Action == batchv1.PodFailurePolicyActionIgnore
		if r.Phase == corev1.PodFailed && !r.Stopped && !ignored && (named || m.Reason != batchv1.JobReasonPodFailurePolicy) {
			failed = append(failed, r)
		} else if slices.ContainsFunc(r.Containers, func(c ContainerReport) bool { return c.Restarts > 0 }) {
			restarted = append(restarted, r)
		}
	}
	d := Diagnosis{Problem: UnknownProblem, Summary: "It failed with " + cmp.Or(m.Reason, "no reason"), Message: m.Message}
	switch {
	case m.Reason == batchv1.JobReasonDeadlineExceeded:
		d = Diagnosis{Problem: DeadlinePassed, Summary: "It ran past its activeDeadlineSeconds", Advice: "Raise the deadline, or find out what made it slow. Time spent waiting for a node counts."}
	case culprit != nil && culprit.failed():
		if d = *culprit.Cause; len(d.Pods)+len(d.Jobs) == 0 && m.FailedJob != "" {
			d.Summary, d.Jobs = strings.Replace(d.Summary, "It ", "A Job ", 1), []string{m.FailedJob}
		}
	case len(failed) > 0:
		d = blamePods(failed)
	case len(restarted) > 0 && m.Reason == batchv1.JobReasonBackoffLimitExceeded:
		d = blamePods(restarted)
		d.Problem, d.Summary = CrashLoop, "Its containers restarted too often"
	case m.Reason == batchv1.JobReasonPodFailurePolicy:
		d.Problem, d.Summary, d.Advice = PodFailed, "A pod failed", podsNotSeen
	case m.PodsGone || firstFailedJob(m.Message) != "":
		d.Advice = podsNotSeen
	default:
		d.Advice, d.Command = "Its events may tell more.", m.object.reference().kubectl("describe")
	}
	d.Since, d.state = cmp.Or(m.FinishedAt, m.decidedAt), m.State
	m.conclude(append(others, d))
}

// NodeFailures counts the failed pods on one node.
type NodeFailures struct {
	Node string `json:"node"`
	Pods int    `json:"pods"`
}

// sharedNodes finds the nodes on which more than one pod failed, the worst first.
func (m *PostMortem) sharedNodes() (shared []NodeFailures) {
	for _, group := range lists.GroupBy(m.failedPods(), func(r PodReport) string { return r.Node }) {
		if len(group) > 1 && group[0].Node != "" {
			shared = append(shared, NodeFailures{group[0].Node, len(group)})
		}
	}
	slices.SortStableFunc(shared, func(a, b NodeFailures) int { return cmp.Compare(b.Pods, a.Pods) })
	return shared
}

// failedPods returns a Job's, or those of a JobSet's Jobs, but none that the Job's own end stopped.
func (m *PostMortem) failedPods() []PodReport {
	pods := slices.DeleteFunc(slices.Clone(m.Pods), func(r PodReport) bool { return r.Phase != corev1.PodFailed || r.Stopped })
	for _, job := range m.Jobs {
		pods = append(pods, job.failedPods()...)
	}
	return pods
}
