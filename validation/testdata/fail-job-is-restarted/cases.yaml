# The restart is written down.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: RestartJobSet, onJobFailureReasons: [PodFailurePolicy]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A pattern takes it.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureMessagePatterns: [exit code 42]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# The pattern is for another rule.
# want: warn spec.replicatedJobs[0].template.spec.podFailurePolicy.rules[1]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureMessagePatterns: [exit code 42]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy:
          rules:
          - {action: FailJob, onExitCodes: {operator: In, values: [42]}}
          - {action: FailJob, onExitCodes: {operator: In, values: [43]}}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# The rule is for another template.
# want: warn spec.replicatedJobs[0].template.spec.podFailurePolicy.rules[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, targetReplicatedJobs: [b]}]}
  replicatedJobs:
  - name: a
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A pattern takes one code of two.
# want: warn spec.replicatedJobs[0].template.spec.podFailurePolicy.rules[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureMessagePatterns: [exit code 42]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42, 43]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# The container restarts in place on that code.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 5}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'trainer:1', restartPolicy: OnFailure}]
---
# FailJob on disruption.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 5}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy:
          rules: [{action: FailJob, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}]
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# No restarts.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 0}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# No failure policy.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
