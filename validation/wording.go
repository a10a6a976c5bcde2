package validation

import (
	"cmp"
	"strconv"

	"github.com/jobgate/jobgate/failure"
)

// IgnoreAnnotation lists the checks and repairs that one object is exempt from.
const IgnoreAnnotation = "jobgate.dev/ignore"

func podRulePath(job *failure.Job, rule int) string {
	return job.Template.Path("spec.podFailurePolicy.rules[" + strconv.Itoa(rule) + "]")
}

func jobSetRulePath(rule int) string {
	return "spec.failurePolicy.rules[" + strconv.Itoa(rule) + "]"
}

func patternPath(rule, pattern int) string {
	return jobSetRulePath(rule) + ".onJobFailureMessagePatterns[" + strconv.Itoa(pattern) + "]"
}

// effects words what each action of either policy does.
var effects = map[string]string{
	"FailJob":                           "fails the Job",
	"FailIndex":                         "fails the index",
	"Ignore":                            "ignores the failure",
	"Count":                             "counts the failure",
	"FailJobSet":                        "fails the JobSet",
	"RestartJobSet":                     "restarts the JobSet",
	"RestartJobSetAndIgnoreMaxRestarts": "restarts the JobSet uncounted",
	"RestartJob":                        "restarts the Job",
	"RestartJobAndIgnoreMaxRestarts":    "restarts the Job uncounted",
}

func effectOf[Action ~string](action Action) string {
	return cmp.Or(effects[string(action)], "has an unknown action")
}

// stopCodes are the codes with which a container ends when the kubelet stops it.
var stopCodes = failure.Only(failure.Killed, failure.Terminated)
