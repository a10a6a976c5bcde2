# A deadline bounds it.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  activeDeadlineSeconds: 600
  podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [1]}}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Until the JobSet restarts on the deadline.
# want: warn spec.failurePolicy.rules[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: RestartJobSetAndIgnoreMaxRestarts}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        activeDeadlineSeconds: 600
        podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [1]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# An earlier rule takes exit code 1.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: Count, onExitCodes: {operator: In, values: [1]}}
    - {action: Ignore, onExitCodes: {operator: NotIn, values: [42]}}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Disruption only.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: RestartJobSetAndIgnoreMaxRestarts, onJobFailureReasons: [PodFailurePolicy]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy:
          rules: [{action: FailJob, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}]
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# FailJob sends exit code 1 to an uncounted restart.
# want: warn spec.failurePolicy.rules[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: RestartJobSetAndIgnoreMaxRestarts, onJobFailureReasons: [PodFailurePolicy]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [143]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A pattern keeps exit code 1 out.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: RestartJobSetAndIgnoreMaxRestarts, onJobFailureMessagePatterns: [exit code 143]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [0]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Restarts in place use up backoffLimit.
# want: warn spec.failurePolicy.rules[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: RestartJobSetAndIgnoreMaxRestarts}]}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A failed index.
# want: warn spec.failurePolicy.rules[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: RestartJobSetAndIgnoreMaxRestarts, onJobFailureReasons: [FailedIndexes]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: Indexed
        completions: 4
        parallelism: 4
        backoffLimitPerIndex: 1
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A JobSet restart resets the JobSet's deadline.
# want: warn spec.failurePolicy.rules[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  activeDeadlineSeconds: 600
  failurePolicy: {maxRestarts: 3, rules: [{action: RestartJobSetAndIgnoreMaxRestarts}]}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A Job restart does not.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  activeDeadlineSeconds: 600
  failurePolicy: {maxRestarts: 3, rules: [{action: RestartJobAndIgnoreMaxRestarts}]}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
