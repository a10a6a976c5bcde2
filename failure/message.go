package failure

import (
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/jobgate/jobgate/internal/lists"
)

// form is a set of failure messages: any choice for each part, in order.
type form []part

// part is one of several texts, or else any run of some characters.
type part struct {
	oneOf []string
	runOf string
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-"

// These stand for any name, because pods' names are generated and webhooks may inject containers.
var (
	anyContainer = part{runOf: nameCharacters}
	anyPod       = part{runOf: nameCharacters + "./"}
	anyNumber    = part{runOf: "-0123456789"}
)

func literal(text string) part {
	return part{oneOf: []string{text}}
}

func exitMessage(container, pod, code part, rule int) form {
	return form{literal("Container "), container, literal(" for pod "), pod, literal(" failed with exit code "), code, ruleSuffix(rule)}
}

func conditionMessage(pod, condition part, rule int) form {
	return form{literal("Pod "), pod, literal(" has condition "), condition, ruleSuffix(rule)}
}

func ruleSuffix(rule int) part {
	return literal(" matching FailJob rule at index " + strconv.Itoa(rule))
}

// String returns the message of a form that is made of literals.
func (f form) String() string {
	var message strings.Builder
	for _, p := range f {
		message.WriteString(p.oneOf[0])
	}
	return message.String()
}

// messages returns every message that the Job can fail with for the reason.
func (j *Job) messages(reason string) []form {
	var forms []form
	if reason == batchv1.JobReasonPodFailurePolicy {
		forms = lists.Map(j.reachableWith(batchv1.PodFailurePolicyActionFailJob), j.ruleMessages)
	}
	for _, ending := range j.limitEndings() {
		if ending.Reason == reason {
			forms = append(forms, form{literal(ending.Message)})
		}
	}
	return forms
}

// ruleMessages returns the messages that a FailJob rule writes.
func (j *Job) ruleMessages(rule int) form {
	if conditions := j.ReachingConditions(rule); len(conditions) > 0 {
		return conditionMessage(anyPod, part{oneOf: lists.Map(conditions, func(c Condition) string { return string(c.Type) })}, rule)
	}
	return j.exitMessages(rule, j.ReachingCodes(rule))
}

func (j *Job) exitMessages(rule int, codes Codes) form {
	container := anyContainer
	if name := j.Rules[rule].Container; name != "" {
		container = literal(name)
	}
	return exitMessage(container, anyPod, j.codePart(codes), rule)
}

func (j *Job) codePart(codes Codes) part {
	listed, finite := codes.Finite()
	if !finite && j.Template.Windows() {
		return anyNumber
	}
	if !finite {
		listed = codes.And(linuxCodes).listed
	}
	return part{oneOf: lists.Map(listed, func(code int32) string { return strconv.Itoa(int(code)) })}
}
