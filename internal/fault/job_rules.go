package fault

import (
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/jobgate/jobgate/internal/fieldpath"
	"github.com/jobgate/jobgate/internal/text"
)

// jobRules are for the fields of a Job's own spec.
var jobRules = []rule{
	{anyType, at("template.spec.restartPolicy"), func(s *site) string {
		if s.job.Field("podFailurePolicy").Present() {
			return "a Job with a podFailurePolicy needs restartPolicy: Never"
		}
		// Kubernetes reports Always, which is also its default, as a missing value.
		return when(s.Type == required, "a Job's pods must end, so they cannot restart Always, which is the default. Write restartPolicy: Never or OnFailure")
	}},
	{unsupported, at("podReplacementPolicy"), func(s *site) string {
		return when(s.job.Field("podFailurePolicy").Present(), "a Job with a podFailurePolicy only replaces pods that have failed. Write Failed, or leave it out")
	}},
	{required, at("spec.completions"), func(s *site) string {
		return fmt.Sprintf("an Indexed Job needs completions, its number of indexes. Write completions: %d", max(s.job.Field("parallelism").number(), 1))
	}},
	{invalid, at("backoffLimitPerIndex maxFailedIndexes spec.successPolicy"), needsIndexes},
	{anyType, at("maxFailedIndexes spec.parallelism"), indexLimits},
	{invalid, at("succeededIndexes"), func(s *site) string {
		completions := s.job.Field("completions").number()
		if completions <= 0 {
			s.cause = s.jobPath.Field("completions")
			return "succeededIndexes names indexes of a Job that has none. Raise completions"
		}
		return fmt.Sprintf(`%s is not a list of this Job's indexes, which run from 0 to %d. Write numbers and ranges in rising order, in the form "0,2-4"`, text.Quote(s.Value), completions-1)
	}},
	{invalid, at("succeededCount"), succeededCount},

	{invalid, at("podFailurePolicy.rules"), func(s *site) string {
		if s.node.Field("onExitCodes").Present() {
			return "a rule may have onExitCodes or onPodConditions, but not both. Split it into two rules"
		}
		return "the rule has nothing to match. Add onExitCodes or onPodConditions"
	}},
	{invalid, at("podFailurePolicy.rules.action"), func(s *site) string {
		return when(s.Value == string(batchv1.PodFailurePolicyActionFailIndex), "FailIndex needs a Job that counts failures by index. Set backoffLimitPerIndex, or use FailJob")
	}},
	{invalid, at("onExitCodes.values"), exitCodes},

	{invalid, at("spec.selector"), func(s *site) string {
		return when(s.node.Present() && !s.job.Field("manualSelector").is(true) || len(s.jobPath) > 1, "Kubernetes writes a Job's selector itself. Remove the selector")
	}},
	{unsupported, at("manualSelector"), func(s *site) string {
		s.follows("selector")
		return "a CronJob's Jobs cannot choose their own selector. Remove manualSelector and any selector"
	}},
	{anyType, at("template.metadata.labels"), podLabels},
	{invalid, at("managedBy"), func(s *site) string {
		return when(len(validation.IsDomainPrefixedPath(nil, s.node.Text())) > 0,
			`%s is not a controller's name. Write a lower-case domain, "/" and a name, such as example.com/controller`, text.Quote(s.node.Text()))
	}},
}

func (s *site) indexed() bool {
	return s.job.Field("completionMode").Text() == string(batchv1.IndexedCompletion)
}

func needsIndexes(s *site) string {
	if s.indexed() || s.err.Origin != "" {
		return ""
	}
	s.follows("completionMode")
	if s.name() == "maxFailedIndexes" {
		s.follows("backoffLimitPerIndex")
	}
	return s.name() + " works only in an Indexed Job. Set completionMode: Indexed, or remove it"
}

// indexLimits has Kubernetes' bounds on the size of an Indexed Job.
func indexLimits(s *site) string {
	const most, mostInLargeJob = 100_000, 10_000
	number, completions := s.node.number(), s.job.Field("completions")
	large := completions.number() > most && s.job.Field("backoffLimitPerIndex").Present()
	switch {
	case !s.indexed():
		return ""
	case large && (s.Type == required || number > mostInLargeJob):
		return fmt.Sprintf("with backoffLimitPerIndex and more than %d completions, %s needs a value of at most %d. Write one", most, s.name(), mostInLargeJob)
	case s.name() == "maxFailedIndexes" && completions.Present() && number > completions.number() && number >= 0:
		s.follows("completions")
		return fmt.Sprintf("maxFailedIndexes is %d, but the Job has only %d completions. Write %d or less", number, completions.number(), min(completions.number(), most))
	default:
		return when(number > most, "%s cannot be %d in an Indexed Job. Write %d or less", s.name(), number, most)
	}
}

func succeededCount(s *site) string {
	switch count, completions := s.node.number(), s.job.Field("completions").number(); {
	case count < 0:
		return ""
	case count > completions:
		s.cause = s.jobPath.Field("completions")
		return fmt.Sprintf("succeededCount is %d, but the Job has only %d completions. Write %[2]d or less", count, completions)
	default:
		s.follows("succeededIndexes")
		return fmt.Sprintf("succeededCount is %d, which is more than succeededIndexes lists. Lower it, or list more indexes", count)
	}
}

func exitCodes(s *site) string {
	if s.Path[len(s.Path)-1].Kind == fieldpath.Item {
		return when(s.node.number() == 0, "exit code 0 is a success, which no rule sees. Remove it from the list")
	}
	if s.node.Len() == 0 {
		return "values is empty. " + Hint(s.Path)
	}
	codes := make([]int64, s.node.Len())
	for i := range codes {
		codes[i] = s.node.Item(i).number()
	}
	if slices.IsSorted(codes) {
		return ""
	}
	slices.Sort(codes)
	return "exit codes must be in rising order. Write " + text.Clip(strings.ReplaceAll(fmt.Sprint(slices.Compact(codes)), " ", ", "), maxName)
}

// JobLabels are those that the API server gives a Job's pods.
var JobLabels = []string{batchv1.JobNameLabel, batchv1.ControllerUidLabel, "job-name", "controller-uid"}

func podLabels(s *site) string {
	manual := s.job.Field("manualSelector").is(true)
	switch last := s.Path[len(s.Path)-1]; {
	case s.err.Origin != "":
		return ""
	case last.Kind == fieldpath.MapKey:
		return when(slices.Contains(JobLabels, last.Name), "Kubernetes sets the label %s itself, to a value for each new Job. Remove it", last.Name)
	case !manual && !s.job.Field("selector").Present():
		s.cause = s.Path.Key(batchv1.ControllerUidLabel)
	default:
		s.cause = s.jobPath.Field("selector")
	}
	return "the Job's selector does not match these labels. Give the pods the labels that it asks for, or remove selector and manualSelector"
}
