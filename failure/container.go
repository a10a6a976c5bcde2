package failure

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/jobgate/jobgate/workload"
)

// Container is a container with what the kubelet does when it exits.
type Container struct {
	workload.Container
	// Restarts holds the codes after which the container runs again in place, so that the pod does not end.
	Restarts Codes
}

// newContainer applies the first restart rule that matches, then the container's policy, then the pod's.
func newContainer(c workload.Container, podPolicy corev1.RestartPolicy) Container {
	if c.RestartPolicy == nil {
		return Container{c, restartedBy(c, podPolicy)}
	}
	// Every action restarts the container, so the order of the rules does not matter.
	restarts := restartedBy(c, corev1.RestartPolicy(*c.RestartPolicy))
	for _, rule := range c.RestartPolicyRules {
		known := rule.Action == corev1.ContainerRestartRuleActionRestart || rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers
		if known && rule.ExitCodes != nil {
			restarts = restarts.Or(selected(rule.ExitCodes.Operator, rule.ExitCodes.Values))
		}
	}
	return Container{c, restarts}
}

func restartedBy(c workload.Container, policy corev1.RestartPolicy) Codes {
	switch {
	case policy == corev1.RestartPolicyOnFailure:
		return nonZero
	// Always in a pod's spec is the API's default, which no Job may have; it says nothing about the container.
	case policy == corev1.RestartPolicyAlways && c.RestartPolicy != nil:
		return AllBut()
	default:
		return Codes{}
	}
}
