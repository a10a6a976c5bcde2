package validation

import (
	"math/big"
	"math/bits"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/workload"
)

// stages is a JobSet's templates with their order of starting and its success policy.
type stages struct {
	byName map[string]*workload.Template
	// targets are the templates with replicas whose Jobs count towards success.
	targets sets.Set[*workload.Template]
	// firstWins is true if one successful Job of any target completes the JobSet.
	firstWins bool
	// jobs counts the Jobs of all templates.
	jobs int64
	// completeBefore has, for each template, a bit for each one that is sure to have completed before it is created.
	completeBefore []big.Int
	// targetBits has a bit for each of the targets.
	targetBits big.Int
	// prerequisites are the templates for whose completion another one waits.
	prerequisites sets.Set[*workload.Template]
	// servers caches Pass.servers.
	servers map[*workload.Template]endless
}

// stages works this out once for the checks that share it.
func (p *Pass) stages() *stages {
	if p.cachedStages != nil {
		return p.cachedStages
	}
	policy := p.JobSet.Spec.SuccessPolicy
	s := &stages{byName: map[string]*workload.Template{}, targets: sets.New[*workload.Template](), prerequisites: sets.New[*workload.Template]()}
	s.completeBefore = make([]big.Int, len(p.Templates))
	named, live := sets.New(policy.TargetReplicatedJobs...), []*workload.Template(nil)
	var needed int64
	for _, t := range p.Templates {
		s.byName[t.Name] = t
		if t.Replicas == 0 {
			continue
		}
		live = append(live, t)
		done := &s.completeBefore[t.Index]
		for _, dependency := range p.dependencies(t) {
			if earlier, waits := s.awaited(t, dependency); waits {
				if done.Or(done, &s.completeBefore[earlier.Index]); dependency.Status == jobset.DependencyComplete {
					done.SetBit(done, earlier.Index, 1)
					s.prerequisites.Insert(earlier)
				}
			}
		}
		s.jobs += int64(t.Replicas)
		if len(named) == 0 || named.Has(t.Name) {
			s.targets.Insert(t)
			needed += int64(t.Replicas)
		}
	}
	s.firstWins = policy.Operator == jobset.OperatorAny || needed <= 1
	// With the operator All and targets that have no Jobs, the first Job of any template to succeed completes the JobSet.
	if policy.Operator == jobset.OperatorAll && needed == 0 {
		s.targets.Insert(live...)
	}
	for t := range s.targets {
		s.targetBits.SetBit(&s.targetBits, t.Index, 1)
	}
	p.cachedStages = s
	return s
}

func (p *Pass) dependencies(t *workload.Template) []jobset.DependsOn {
	return p.JobSet.Spec.ReplicatedJobs[t.Index].DependsOn
}

// awaited returns the earlier template that t waits for. A dependency on one without replicas is met at once.
func (s *stages) awaited(t *workload.Template, dependency jobset.DependsOn) (*workload.Template, bool) {
	earlier := s.byName[dependency.Name]
	return earlier, earlier != nil && earlier.Replicas > 0 && earlier.Index < t.Index
}

// awaitedAmong takes templates that never complete, and returns a test for those that the workload then waits for in vain.
func (p *Pass) awaitedAmong(stuck sets.Set[*workload.Template]) func(*workload.Template) bool {
	if p.Kind != workload.JobSet {
		return func(*workload.Template) bool { return true }
	}
	s := p.stages()
	anotherWins := s.firstWins && !stuck.IsSuperset(s.targets)
	return func(t *workload.Template) bool { return s.prerequisites.Has(t) || s.targets.Has(t) && !anotherWins }
}

// targetsLeft returns how many targets may still have to complete, once t is created, for the JobSet to.
func (p *Pass) targetsLeft(t *workload.Template) int {
	s := p.stages()
	needed := len(s.targets)
	if s.firstWins {
		needed = min(needed, 1)
	}
	for _, word := range new(big.Int).And(&s.completeBefore[t.Index], &s.targetBits).Bits() {
		needed -= bits.OnesCount(uint(word))
	}
	return max(needed, 0)
}

// stall is why a template's Jobs never succeed.
type stall struct {
	path          fieldpath.Path
	cause, remedy string
	// container names the one that path lies in, for a finding at another path.
	container string
	// gate is the feature gate that the cause rests on. Without one, the cause can be lifted by hand.
	gate string
}

// stallOf reports whether a Job with work to do can never complete.
func stallOf(job *failure.Job) (stall, bool) {
	t := job.Template
	if ptr.Deref(t.Job.Spec.Completions, 1) <= 0 {
		return stall{}, false
	}
	if *t.Job.Spec.Parallelism == 0 {
		return stall{path: t.Path("spec", "parallelism"), cause: "parallelism is 0, so no pod runs", remedy: "Raise parallelism"}, true
	}
	server, found := job.Server()
	if !found {
		return stall{}, false
	}
	setting := "restartPolicyRules"
	if *server.RestartPolicy == corev1.ContainerRestartPolicyAlways {
		setting = "restartPolicy"
	}
	return stall{
		path:      server.Path(setting),
		container: server.Name,
		cause:     "the program is restarted after exit code 0",
		remedy:    "Let it exit, make it a sidecar in initContainers",
		gate:      "ContainerRestartRules",
	}, true
}
