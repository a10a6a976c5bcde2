package jobsetapi

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	"sigs.k8s.io/jobset/pkg/controllers"
	"sigs.k8s.io/jobset/pkg/features"

	"github.com/jobgate/jobgate/internal/fault"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
)

// diagnosis finds the fields behind the refusals that JobSet's webhook gives without a path, with one
// fault for each refusal. It is used only when the two counts agree, so it never decides a verdict.
type diagnosis struct {
	js     *jobset.JobSet
	names  []string
	exists sets.Set[string]
	faults []fault.Fault
}

var specPath = fieldpath.New("spec")

func diagnose(js *jobset.JobSet) []fault.Fault {
	d := &diagnosis{js: js, exists: sets.New[string]()}
	for i := range js.Spec.ReplicatedJobs {
		d.entry(i)
	}
	for i, target := range js.Spec.SuccessPolicy.TargetReplicatedJobs {
		d.target(specPath.Field("successPolicy", "targetReplicatedJobs").Index(i), target)
	}
	if js.Spec.FailurePolicy != nil {
		d.failurePolicy(js.Spec.FailurePolicy)
	}
	if js.Spec.Coordinator != nil {
		d.coordinator(js.Spec.Coordinator)
	}
	d.unmountedClaims()
	return d.faults
}

func (d *diagnosis) add(path fieldpath.Path, format string, args ...any) {
	d.faults = append(d.faults, fault.Fault{Path: path, Type: field.ErrorTypeInvalid, Text: fmt.Sprintf(format, args...)})
}

func (d *diagnosis) entry(i int) {
	entry, path := &d.js.Spec.ReplicatedJobs[i], fieldpath.ReplicatedJobs.Index(i)
	d.exists.Insert(entry.Name)
	const first = "the first template starts first, so it cannot wait for another. Remove its dependsOn, or move it below what it waits for"
	if i == 0 && entry.DependsOn != nil {
		d.add(path.Field("dependsOn"), first)
	}
	for n, dependency := range entry.DependsOn {
		switch {
		case d.exists.Has(dependency.Name):
		case i == 0:
			d.add(path.Field("dependsOn"), first)
		default:
			d.add(path.Field("dependsOn").Index(n), "no earlier template is named %s. %s", text.Quote(dependency.Name),
				fault.MeantOr(dependency.Name, d.names, "Name one that comes before this one, or change their order"))
		}
	}
	d.names = append(d.names, entry.Name)
	if pods := int64(ptr.Deref(entry.Template.Spec.Parallelism, 1)) * int64(entry.Replicas); pods > math.MaxInt32 {
		d.add(path.Field("replicas"), "replicas times parallelism is %d, and the limit is %d. Lower one of them", pods, math.MaxInt32)
	}
}

func (d *diagnosis) target(path fieldpath.Path, name string) {
	if d.exists.Has(name) {
		return
	}
	advice := "Add it to replicatedJobs"
	if len(d.names) > 0 {
		advice = "Name one of the replicatedJobs, such as " + text.Quote(d.names[0])
	}
	d.add(path, "no template is named %s. %s", text.Quote(name), fault.MeantOr(name, d.names, advice))
}

var (
	ruleName      = regexp.MustCompile(`^[A-Za-z]([\w,:]*\w)?$`)
	notInRuleName = regexp.MustCompile(`[^\w,:]+`)
	// FailureReasons are those that a rule may name.
	FailureReasons = []string{
		batchv1.JobReasonPodFailurePolicy, batchv1.JobReasonBackoffLimitExceeded, batchv1.JobReasonDeadlineExceeded,
		batchv1.JobReasonMaxFailedIndexesExceeded, batchv1.JobReasonFailedIndexes,
	}
)

const maxRuleName, maxRestartedReplicas = 128, 1024

func (d *diagnosis) failurePolicy(policy *jobset.FailurePolicy) {
	const gateOff = "%s needs JobSet's feature gate %s, which is off. Turn it on, or write %s"
	path := specPath.Field("failurePolicy")
	if policy.RestartStrategy == jobset.InPlaceRestart && !features.Enabled(features.InPlaceRestart) {
		d.add(path.Field("restartStrategy"), gateOff, policy.RestartStrategy, features.InPlaceRestart, jobset.Recreate)
	}
	restartsJob := func(rule jobset.FailurePolicyRule) bool {
		return rule.Action == jobset.RestartJob || rule.Action == jobset.RestartJobAndIgnoreMaxRestarts
	}
	if r := slices.IndexFunc(policy.Rules, restartsJob); r >= 0 {
		if !features.Enabled(features.RestartJob) {
			d.add(path.Field("rules").Index(r).Field("action"), gateOff, policy.Rules[r].Action, features.RestartJob, jobset.RestartJobSet)
			return
		}
		if i := slices.IndexFunc(d.js.Spec.ReplicatedJobs, func(entry jobset.ReplicatedJob) bool { return entry.Replicas > maxRestartedReplicas }); i >= 0 {
			d.add(fieldpath.ReplicatedJobs.Index(i).Field("replicas"), "with the action %s, a template may have at most %d replicas. Split the template, or use %s",
				policy.Rules[r].Action, maxRestartedReplicas, jobset.RestartJobSet)
		}
	}
	uses := map[string]int{}
	for r, rule := range policy.Rules {
		at := path.Field("rules").Index(r)
		d.rule(at, rule)
		if uses[rule.Name]++; uses[rule.Name] == 2 {
			d.add(at.Field("name"), "an earlier rule is also named %s. Give each rule a name of its own", text.Quote(rule.Name))
		}
	}
}

func (d *diagnosis) rule(path fieldpath.Path, rule jobset.FailurePolicyRule) {
	if over := len(rule.Name) - maxRuleName; over > 0 {
		d.add(path.Field("name"), "the rule's name has %d characters, and the limit is %d. Shorten it by %d", len(rule.Name), maxRuleName, over)
	}
	if !ruleName.MatchString(rule.Name) {
		example := notInRuleName.ReplaceAllString(rule.Name, "_")
		if !ruleName.MatchString(example) {
			example = "fatal_error"
		}
		d.add(path.Field("name"), `%s is not a valid name for a rule. Start with a letter, and go on with letters, digits and "_", as in %s`, text.Quote(rule.Name), text.Quote(example))
	}
	for i, target := range rule.TargetReplicatedJobs {
		d.target(path.Field("targetReplicatedJobs").Index(i), target)
	}
	for i, reason := range rule.OnJobFailureReasons {
		if !slices.Contains(FailureReasons, reason) {
			d.add(path.Field("onJobFailureReasons").Index(i), "%s", fault.NotOneOf("the reason for a Job's failure", reason, FailureReasons))
		}
	}
}

func (d *diagnosis) coordinator(c *jobset.Coordinator) {
	path := specPath.Field("coordinator")
	badLabel := len(content.IsLabelValue(controllers.CoordinatorEndpoint(d.js))) > 0
	i := slices.Index(d.names, c.ReplicatedJob)
	if i < 0 {
		d.target(path.Field("replicatedJob"), c.ReplicatedJob)
		if badLabel {
			d.target(path.Field("replicatedJob"), c.ReplicatedJob)
		}
		return
	}
	if badLabel {
		d.add(path, "the coordinator's address is not valid as a label. Shorten or correct the names in it")
	}
	const outside = "%s is %d, but indexes start at 0 and the template %s has %s: %d. Write an index below that number"
	entry, name := &d.js.Spec.ReplicatedJobs[i], text.Quote(c.ReplicatedJob)
	switch job := &entry.Template.Spec; {
	case c.JobIndex < 0 || c.JobIndex >= int(entry.Replicas):
		d.add(path.Field("jobIndex"), outside, "jobIndex", c.JobIndex, name, "replicas", entry.Replicas)
	case ptr.Deref(job.CompletionMode, "") != batchv1.IndexedCompletion:
		d.add(fieldpath.ReplicatedJobs.Index(i).Field("template", "spec", "completionMode"), "the coordinator is a pod of this template, which must therefore be Indexed. Write completionMode: Indexed")
	case job.Completions == nil:
		d.add(fieldpath.ReplicatedJobs.Index(i).Field("template", "spec", "completions"),
			"the coordinator is a pod of this template, which must therefore state its completions. Write completions: %d", max(ptr.Deref(job.Parallelism, 1), 1))
	case c.PodIndex < 0 || c.PodIndex >= int(*job.Completions):
		d.add(path.Field("podIndex"), outside, "podIndex", c.PodIndex, name, "completions", *job.Completions)
	}
}

func (d *diagnosis) unmountedClaims() {
	if len(d.js.Spec.VolumeClaimPolicies) == 0 {
		return
	}
	claims := sets.New[string]()
	for _, policy := range d.js.Spec.VolumeClaimPolicies {
		for i := range policy.Templates {
			claims.Insert(policy.Templates[i].Name)
		}
	}
	mounted, stray := d.mounts(claims)
	for p, policy := range d.js.Spec.VolumeClaimPolicies {
		for i := range policy.Templates {
			switch name := policy.Templates[i].Name; {
			case mounted.Has(name):
			// The only mount of nothing was meant for the only claim without a mount.
			case len(stray) == 1 && len(claims)-len(mounted) == 1 && name != "":
				d.add(stray[0], "this mount names no volume or claim, and no container mounts the claim %s. If you meant that one, write its name", text.Quote(name))
			default:
				d.add(specPath.Field("volumeClaimPolicies").Index(p).Field("templates").Index(i).Field("metadata", "name"),
					"no container mounts the claim %s. Add a volumeMount with that name, or remove the claim", text.Quote(name))
			}
		}
	}
}

// mounts returns the claims that are mounted, and the names of the mounts that match neither a claim nor a volume.
func (d *diagnosis) mounts(claims sets.Set[string]) (mounted sets.Set[string], stray []fieldpath.Path) {
	mounted = sets.New[string]()
	for r := range d.js.Spec.ReplicatedJobs {
		pod, volumes := &d.js.Spec.ReplicatedJobs[r].Template.Spec.Template.Spec, sets.New[string]()
		for v := range pod.Volumes {
			volumes.Insert(pod.Volumes[v].Name)
		}
		for list, containers := range map[string][]corev1.Container{"containers": pod.Containers, "initContainers": pod.InitContainers} {
			for c := range containers {
				for m, mount := range containers[c].VolumeMounts {
					if claims.Has(mount.Name) {
						mounted.Insert(mount.Name)
					} else if !volumes.Has(mount.Name) && len(stray) < 2 {
						stray = append(stray, fieldpath.ReplicatedJobs.Index(r).Field("template", "spec", "template", "spec", list).Index(c).Field("volumeMounts").Index(m).Field("name"))
					}
				}
			}
		}
	}
	return mounted, stray
}
