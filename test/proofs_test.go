package test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/jobgate/jobgate/failure"
	"github.com/jobgate/jobgate/test/testkit"
)

// These tests let the real controllers run what jobgate would stop, and watch the harm happen.

func (n namespace) succeed(stage string) {
	n.Helper()
	pods, err := n.livePods(client.MatchingLabels{jobset.ReplicatedJobNameKey: stage}, 1)
	testkit.Must(n, err)
	testkit.Must(n, n.report(&pods[0], corev1.PodStatus{Phase: corev1.PodSucceeded}))
}

// awaitJobSet waits until the only JobSet's status passes the test.
func (n namespace) awaitJobSet(test func(jobset.JobSetStatus) bool) (status jobset.JobSetStatus) {
	n.Helper()
	n.await(func() error {
		var list jobset.JobSetList
		testkit.Must(n, cluster.client.List(n.Context(), &list, client.InNamespace(n.name)))
		if status = list.Items[0].Status; !test(status) {
			return fmt.Errorf("the JobSet's status is %+v", status)
		}
		return nil
	})
	return status
}

func succeeded(count int32) func(jobset.JobSetStatus) bool {
	return func(status jobset.JobSetStatus) bool {
		total := int32(0)
		for _, stage := range status.ReplicatedJobsStatus {
			total += stage.Succeeded
		}
		return total == count
	}
}

// catalogueCase returns the case of a check whose title starts so.
func catalogueCase(t *testing.T, check, title string) []byte {
	for _, c := range testkit.Fixtures(t, "../validation/testdata/"+check+"/cases.yaml") {
		if strings.HasPrefix(c.Title, title) {
			return c.JSON
		}
	}
	t.Fatalf("%s has no case %q", check, title)
	return nil
}

func TestSkippedStagesNeverRun(t *testing.T) {
	for title, stages := range map[string][]string{"Any is met": {"a"}, "All over no Jobs": {"a"}, "A chain carries": {"a", "b"}} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			n := newNamespace(t, off)
			n.mustCreate(catalogueCase(t, "success-skips-stage", title))
			for _, stage := range stages {
				n.succeed(stage)
			}
			n.awaitJobSet(func(status jobset.JobSetStatus) bool { return status.TerminalState == string(jobset.JobSetCompleted) })
			n.awaitJobs(len(stages))
		})
	}
}

func TestAChainBreaksAtAStageWithoutReplicas(t *testing.T) {
	n := newNamespace(t, enforce)
	n.mustCreate(catalogueCase(t, "success-skips-stage", "Skipping a stage without replicas"))
	n.awaitJobs(2)
}

// The controller counts a success, tests the policy and creates Jobs in one pass, and writes the status last.
func TestStuckJobSetsStayStuck(t *testing.T) {
	for name, stage := range map[string]string{"depends-on-self": "fetch", "success-target-empty": "workers"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newNamespace(t, off)
			n.mustCreate(readCase(t, "deny/"+name).JSON)
			n.succeed(stage)
			if status := n.awaitJobSet(succeeded(1)); status.TerminalState != "" || len(n.jobs()) != 1 {
				t.Errorf("the JobSet moved on: %+v", status)
			}
		})
	}
}

func TestControllersAreRefused(t *testing.T) {
	for _, c := range []struct {
		name, resource, words string
		manifest              []byte
	}{
		{"exclusive and NonIndexed", "pods", "follower pod node selector not set", readCase(t, "deny/exclusive-not-indexed").JSON},
		{"an invalid topology key", "pods", "topologyKey", catalogueCase(t, "exclusive-placement", "An invalid key")},
		{"an image with a space", "pods", "whitespace", catalogueCase(t, "image-unusable", "A trailing space")},
		{"a port without replicas", "services", "70000", catalogueCase(t, "never-starts", "A port goes into the Service")},
		{"a name that is no label", "jobs", "workers-", catalogueCase(t, "invalid-job", "The entry's name becomes a label")},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := newNamespace(t, off)
			n.mustCreate(c.manifest)
			if c.resource == "services" && jobSetBefore("v0.11") {
				// Its Service has no ports yet, so jobgate's warning does not come true.
				n.awaitJobs(1)
			} else {
				n.awaitRefusal(c.resource, c.words)
			}
			n.mustKubectl("", "delete", "jobs", "--all", "--wait=false")
		})
	}
}

func TestChildTTLRunsAJobAgain(t *testing.T) {
	n := newNamespace(t, off)
	n.mustCreate(catalogueCase(t, "child-ttl-reruns-job", "Another template may take longer"))
	n.succeed("a")
	n.awaitJobSet(succeeded(1))
	// This is what the TTL controller does when the time is up.
	n.mustKubectl("", "delete", "job/train-a-0")
	n.succeed("a")
}

// failWith fails the only pod with an exit code of its container "main".
func (n namespace) failWith(code int32) {
	n.Helper()
	pods, err := n.livePods(nil, 1)
	testkit.Must(n, err)
	testkit.Must(n, n.report(&pods[0], failedStatus(&pods[0], failure.Pod{Exits: []failure.Exit{{Container: "main", Code: code}}})))
}

func TestAShadowedRuleDoesNotAct(t *testing.T) {
	n := newNamespace(t, off)
	n.mustCreate(readCase(t, "deny/rule-shadowed").JSON)
	// Rule 1 says to ignore this.
	n.failWith(42)
	n.await(func() error {
		if ending := stateOfJob(&n.awaitJobs(1)[0]).ending; !strings.HasSuffix(ending.Message, "FailJob rule at index 0") {
			return fmt.Errorf("the Job ended with %+v", ending)
		}
		return nil
	})
}

func TestARuleWithAnInvalidPatternDoesNotAct(t *testing.T) {
	n := newNamespace(t, off)
	n.mustCreate(readCase(t, "deny/message-pattern-glob").JSON)
	// The JobSet's rule says to fail for good on this.
	n.failWith(42)
	if jobSetLacks("onJobFailureMessagePatterns") {
		// The pattern is dropped, and the rule takes every failure.
		n.awaitJobSet(func(status jobset.JobSetStatus) bool { return status.TerminalState == string(jobset.JobSetFailed) })
		return
	}
	n.awaitJobSet(func(status jobset.JobSetStatus) bool { return status.Restarts == 1 && status.TerminalState == "" })
}

func TestFinishedPodsHoldAQuotaOnTheirCount(t *testing.T) {
	n := newNamespace(t, off)
	n.addQuota("count/pods: 1")
	job := testkit.Batch(t, "Job", "", "completions: 2, "+testkit.Pod).JSON
	n.checkCluster([]string{string(job)}).expect(t, "warn quota: its finished pods still count")

	n.mustCreate(job)
	testkit.Must(t, n.report(&n.mustLivePods(1)[0], corev1.PodStatus{Phase: corev1.PodSucceeded}))
	n.awaitField("job/train", "{.status.succeeded}", "1")
	n.awaitRefusal("pods", "exceeded quota")
	n.await(func() error {
		if printed, err := n.explainLive("job/train"); !strings.Contains(printed, "Finished pods count too") {
			return errors.Join(err, errors.New(printed))
		}
		return nil
	})
}

func TestAnAwaitedServerHoldsItsQuotaBesideALaterStage(t *testing.T) {
	if jobSetBefore("v0.10") {
		t.Skip("a second entry in dependsOn needs a newer JobSet")
	}
	n := newNamespace(t, off)
	n.addQuota("requests.nvidia.com/gpu: 8")
	large, small := "template: {spec: {"+podWith("", eightGPUs)+"}}", "template: {spec: {"+testkit.Pod+"}}"
	js := testkit.JobSet(t, "", "replicatedJobs: [{name: server, "+large+"}, {name: prepare, "+small+"}, "+
		"{name: work, dependsOn: [{name: server, status: Ready}, {name: prepare, status: Complete}], "+large+"}]").JSON
	n.checkCluster([]string{string(js)}).expect(t, `warn quota: 2 pods of "server" and "work" at once need 16`)

	n.mustCreate(js)
	n.succeed("prepare")
	n.run(&n.mustLivePods(1)[0], corev1.PodRunning, nil)
	n.awaitRefusal("pods", "exceeded quota")
}
