package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/internal/lists"
	"github.com/jobgate/jobgate/internal/text"
)

// claim is the part of a PersistentVolumeClaim that is read.
type claim struct {
	Metadata metadata `json:"metadata"`
	Status   struct {
		Phase corev1.PersistentVolumeClaimPhase `json:"phase"`
	} `json:"status"`
}

func (in *Input) addClaim(raw []byte) error {
	c := &claim{}
	if err := decode(raw, c); err != nil {
		return err
	}
	in.claims[reference{claimKind, c.Metadata.namespace(), c.Metadata.Name}] = c
	return nil
}

var (
	// afterReasons is the scheduler's account of what it tried once no node had fitted.
	afterReasons = regexp.MustCompile(`\. (no new claims to deallocate|still not schedulable|preemption:|not found).*`)
	aboutClaims  = regexp.MustCompile(`persistentvolumeclaim "|unbound immediate PersistentVolumeClaims|"VolumeBinding"`)

	placementHints = []hint{
		{"no nodes available", "The cluster has no nodes."},
		{"insufficient", "Ask for less, or wait until other pods end or a node is added."},
		{"too many pods", "Wait until other pods end or a node is added."},
		{"node affinity/selector", "Compare its nodeSelector and node affinity with the nodes' labels."},
		{"taint", "If a tainted node is meant for it, add a toleration."},
		{"affinity rules", "Relax its pod affinity, or free a topology domain."},
		{"topology spread", "Relax its topologySpreadConstraints."},
		{"were unschedulable", "Some nodes are cordoned."},
		{"volume", "Check that its volumes can be reached from a node that fits."},
	}
)

// unplaced covers a pod that has no node.
func (x examiner) unplaced(p *pod, history events) *Diagnosis {
	if len(p.Spec.SchedulingGates) > 0 {
		return x.gated(p)
	}
	scheduled := p.condition(corev1.PodScheduled)
	since := latest(p.Metadata.Created.Time, scheduled.Since.Time)
	// The condition keeps the reason SchedulingGated after the last gate has gone.
	tried := scheduled.isFalse() && scheduled.Reason != corev1.PodReasonSchedulingGated
	message := afterReasons.ReplaceAllString(scheduled.Message, ".")
	if !tried || aboutClaims.MatchString(message) {
		if d := x.unboundClaim(p, tried); d != nil {
			return d
		}
	}
	switch {
	case !tried:
		return &Diagnosis{
			Problem: NoScheduler, Summary: fmt.Sprintf("Scheduler %s has not yet taken up the pod", text.Quote(cmp.Or(p.Spec.SchedulerName, corev1.DefaultSchedulerName))),
			Message: history.with("FailedScheduling").newest().message, Since: since, state: x.after(setupTime, since),
			Advice: "Check the pod's schedulerName, and that this scheduler is running.",
		}
	case aboutClaims.MatchString(message):
		d := &Diagnosis{
			Problem: VolumeUnbound, Summary: "A PersistentVolumeClaim is missing or not bound", Message: message, Since: since, state: Stuck,
			Advice: "Create the claim if it is missing, or see why it does not bind. The pod then starts by itself.", Command: "kubectl describe -n " + p.Metadata.namespace() + " pvc",
		}
		if strings.Contains(message, "unbound immediate") || strings.Contains(message, "waiting for ephemeral") {
			d.state = x.after(setupTime, since)
		}
		return d
	}

	d := &Diagnosis{Problem: Unschedulable, Summary: "No node fits", Message: message, Since: since, state: Stuck}
	d.Advice = advise(message, placementHints, "Change what the scheduler names, or add a node that fits.")
	if asks := resourceWords(p.requests); asks != "" && strings.Contains(message, "Insufficient") {
		d.Advice = "The pod asks for " + asks + ". " + d.Advice
	}
	// These are the events of the cluster autoscaler and of Karpenter.
	switch scaling := history.with("TriggeredScaleUp", "Nominated", "NotTriggerScaleUp", "FailedScaleUp").newest(); {
	case p.Status.NominatedNodeName != "":
		d.Summary, d.state = "No node fits yet, and the scheduler is making room on one", x.after(taskTime, since)
	case scaling.reason == "TriggeredScaleUp" || scaling.reason == "Nominated":
		d.Summary, d.state = "No node fits yet, and an autoscaler has asked for one", x.after(taskTime, scaling.first)
	case scaling.reason != "":
		d.Message += " The autoscaler says: " + scaling.message
	}
	return d
}

func (x examiner) gated(p *pod) *Diagnosis {
	gates := lists.Map(p.Spec.SchedulingGates, func(gate corev1.PodSchedulingGate) string { return gate.Name })
	d := &Diagnosis{
		Problem: SchedulingGated, Since: p.Metadata.Created.Time, state: Stuck,
		Summary: fmt.Sprintf(text.Plural(len(gates), "Scheduling gate %s holds the pod", "Scheduling gates %s hold the pod"), text.List("%q", gates)),
		Advice:  "The controller that owns a gate must remove it from the pod's spec.schedulingGates. Find out what it waits for.",
	}
	// Kueue gates the pods of an admitted workload for a moment, while it assigns their topology.
	if !slices.ContainsFunc(gates, func(gate string) bool { return !strings.HasPrefix(gate, KueueGroup+"/") }) {
		d.state = x.after(reactionTime, d.Since)
	}
	return d
}

// unboundClaim finds a claim that holds the pod up. One that merely waits for the pod to be placed does not.
func (x examiner) unboundClaim(p *pod, schedulerBlamesClaims bool) (found *Diagnosis) {
	for _, v := range p.Spec.Volumes {
		name := p.Metadata.Name + "-" + v.Name
		if v.Claim != nil {
			name = v.Claim.ClaimName
		}
		ref := reference{claimKind, p.Metadata.namespace(), name}
		c := x.claims[ref]
		if v.Claim == nil && v.Ephemeral == nil || c == nil || c.Status.Phase == corev1.ClaimBound {
			continue
		}
		history := x.eventsOf(claimKind, &c.Metadata)
		faults := history.where(func(e *event) bool { return e.warning || e.reason == "FailedBinding" })
		if len(faults) == 0 && (!schedulerBlamesClaims || strings.HasPrefix(history.newest().reason, "WaitFor") ||
			strings.Contains(p.condition(corev1.PodScheduled).Message, `" not found`)) {
			continue
		}
		subject := "PersistentVolumeClaim " + text.Quote(name)
		if v.Claim == nil {
			subject = "The PersistentVolumeClaim of ephemeral volume " + text.Quote(v.Name)
		}
		d := &Diagnosis{
			Problem: VolumeUnbound, Summary: fmt.Sprintf("%s is %s", subject, cmp.Or(c.Status.Phase, corev1.ClaimPending)),
			Message: cmp.Or(faults.newest().message, history.newest().message), Since: latest(p.Metadata.Created.Time, c.Metadata.Created.Time),
			Advice: "Check that its StorageClass exists and its provisioner runs, or that a volume matches it.", Command: ref.kubectl("describe"), state: Stuck,
		}
		if len(faults) > 0 || c.Status.Phase == corev1.ClaimLost {
			return d
		}
		d.state = x.after(setupTime, d.Since)
		found = cmp.Or(found, d)
	}
	return found
}
