package cluster

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"regexp"

	registrationv1 "k8s.io/api/admissionregistration/v1"

	"github.com/jobgate/jobgate/internal/apijson"
	"github.com/jobgate/jobgate/internal/text"
	"github.com/jobgate/jobgate/workload"
)

// A dry run differs from the real request in who sends it, and may differ in its owner, its account and classes, and what Kueue adds.
// These match the text of a rule, or of a refusal, that could turn on such a difference.
var (
	readsSender     = regexp.MustCompile(`userInfo|authorizer`)
	readsController = regexp.MustCompile(`\.\??controller\b`)
	readsPlacement  = regexp.MustCompile(`(?i)node.?selector|toleration|kueue`)
	readsTarget     = map[workload.Kind]*regexp.Regexp{
		workload.ServiceAccount: regexp.MustCompile(`(?i)service.?account|imagePullSecret`),
		workload.PriorityClass:  regexp.MustCompile(`(?i)priority|preemption`),
		workload.RuntimeClass:   regexp.MustCompile(`(?i)runtime.?class|overhead`),
	}
)

// doubtAboutSender says why a policy that refused the caller's request may admit the controller's.
func (d *DryRunner) doubtAboutSender(ctx context.Context, a answer, asOwned bool) string {
	rules := d.rulesOf(ctx, a)
	switch {
	case readsSender.Match(rules):
		return "the rule depends on who sends the request, and the real one comes from a controller"
	case !asOwned && (a.byKueue() || readsController.Match(rules) || a.webhook != "" && ownerTrouble.MatchString(a.words)):
		return "the rule may depend on the owner, which a dry run cannot have"
	default:
		return ""
	}
}

// doubtAboutQueue covers the pod of a workload that Kueue places once it admits it.
func (d *DryRunner) doubtAboutQueue(ctx context.Context, a answer) string {
	if readsPlacement.MatchString(a.words) || readsPlacement.Match(d.rulesOf(ctx, a)) {
		return "Kueue may add the labels, node selector or tolerations that the rule asks for"
	}
	return ""
}

// doubtAboutStandIns judges the refusal of a pod that was sent without the objects that do not exist yet.
// caused is true if their absence is likely to be all that was refused.
func (d *DryRunner) doubtAboutStandIns(ctx context.Context, a answer, missing []workload.Target) (doubt string, caused bool) {
	for _, target := range missing {
		if a.cause != byPolicy {
			return "", true
		}
		rules := d.rulesOf(ctx, a)
		if readsTarget[target.Kind].MatchString(a.words) || readsTarget[target.Kind].Match(rules) {
			return "", true
		}
		if a.policy == "" || rules == nil {
			doubt = "the dry run was made without " + string(target.Kind) + " " + text.Quote(target.Name) + ", which does not exist yet"
		}
	}
	return doubt, false
}

// rulesOf returns the spec of the policy that refused, or the match conditions of the webhook. It is nil if the caller may not read them.
func (d *DryRunner) rulesOf(ctx context.Context, a answer) []byte {
	if a.cause != byPolicy {
		return nil
	}
	resource, name := "validatingadmissionpolicies", a.policy
	if a.webhook != "" {
		resource, name = "validatingwebhookconfigurations", a.webhook
	}
	byName, _ := d.rules.get(resource, func() (map[string][]byte, error) {
		byName := map[string][]byte{}
		for raw, err := range d.snapshot.live.Client.List(ctx, Query{Resource: registrationv1.SchemeGroupVersion.WithResource(resource)}) {
			var object struct {
				Metadata apijson.Metadata `json:"metadata"`
				Spec     jsontext.Value   `json:"spec"`
				Webhooks []struct {
					Name       string         `json:"name"`
					Conditions jsontext.Value `json:"matchConditions"`
				} `json:"webhooks"`
			}
			if err != nil || json.Unmarshal(raw, &object, apijson.Options) != nil {
				continue
			}
			if object.Spec != nil {
				byName[object.Metadata.Name] = object.Spec
			}
			for _, webhook := range object.Webhooks {
				byName[webhook.Name] = webhook.Conditions
			}
		}
		return byName, nil
	})
	return byName[name]
}
