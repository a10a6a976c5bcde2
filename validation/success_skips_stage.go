package validation

import (
	"math/big"
	"slices"

	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

var successSkipsStage = &Check{
	ID:      "success-skips-stage",
	Level:   Deny,
	Summary: "The JobSet succeeds before a later stage is created.",
	Doc: "The controller tests the success policy before it creates Jobs. If the stages that a later one waits " +
		"to complete are enough to meet the policy, the JobSet reports Completed and that stage never runs. " +
		"`All` over targets without replicas is met by the first Job to succeed.\n\n" +
		"A dependency on `Ready` passes, as does the default policy, which waits for every Job.",
	Workload: checkSuccessSkipsStage,
}

func checkSuccessSkipsStage(p *Pass) {
	if p.Kind != workload.JobSet || !slices.ContainsFunc(p.Templates, func(t *workload.Template) bool { return len(p.dependencies(t)) > 0 }) {
		return
	}
	s := p.stages()
	// A bit for each target; where the first success wins, they share one.
	bit, all, forgetful := map[*workload.Template]int{}, new(big.Int), false
	for _, t := range p.Templates {
		if s.targets.Has(t) {
			if bit[t] = 0; !s.firstWins {
				bit[t] = len(bit) - 1
			}
			all.SetBit(all, bit[t], 1)
			forgetful = forgetful || t.Job.Spec.TTLSecondsAfterFinished != nil
		}
	}

	// complete holds the targets that are sure to have completed by the time each stage is created.
	complete := make([]big.Int, len(p.Templates))
	var skipped []string
	for _, t := range p.Templates {
		done := &complete[t.Index]
		for _, dependency := range p.dependencies(t) {
			earlier, waits := s.awaited(t, dependency)
			if !waits {
				continue
			}
			done.Or(done, &complete[earlier.Index])
			if dependency.Status == jobset.DependencyComplete && s.targets.Has(earlier) {
				done.SetBit(done, bit[earlier], 1)
			}
		}
		if t.Replicas > 0 && all.Sign() > 0 && done.Cmp(all) == 0 {
			skipped = append(skipped, text.Quote(t.Name))
		}
	}
	if len(skipped) == 0 {
		return
	}
	// A target's TTL can delete its Job before the other targets finish, and then the policy is not met yet.
	p.Report("spec.successPolicy", "the JobSet completes first, so %s never %s. Use operator: All and add %s to targetReplicatedJobs, or remove successPolicy.",
		text.List("%s", skipped), text.Plural(len(skipped), "runs", "run"), text.Plural(len(skipped), "it", "them")).Likely = forgetful && !s.firstWins
}
