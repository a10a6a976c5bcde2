# The only FailJob rule is Count.
# want: warn spec.failurePolicy.rules[0].onJobFailureReasons
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [PodFailurePolicy]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# The pod's deadline is not the Job's.
# want: warn spec.failurePolicy.rules[0].onJobFailureReasons
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [DeadlineExceeded]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            activeDeadlineSeconds: 60
            containers: [{name: main, image: 'trainer:1'}]
---
# The Job's deadline.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [DeadlineExceeded]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        activeDeadlineSeconds: 60
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# No per-index limit.
# want: warn spec.failurePolicy.rules[0].onJobFailureReasons
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [FailedIndexes]}]}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A per-index limit.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [FailedIndexes]}]}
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
# maxFailedIndexes of 0 comes first.
# want: warn spec.failurePolicy.rules[0].onJobFailureReasons
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [FailedIndexes]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: Indexed
        completions: 4
        parallelism: 4
        backoffLimitPerIndex: 1
        maxFailedIndexes: 0
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# backoffLimit comes first.
# want: warn spec.failurePolicy.rules[0].onJobFailureReasons
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [FailedIndexes]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: Indexed
        completions: 4
        parallelism: 4
        backoffLimitPerIndex: 1
        backoffLimit: 1
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# FailIndex gets ahead of backoffLimit.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [FailedIndexes]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: Indexed
        completions: 4
        parallelism: 4
        backoffLimitPerIndex: 1
        backoffLimit: 1
        podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# maxFailedIndexes cannot be exceeded.
# want: warn spec.failurePolicy.rules[0].onJobFailureReasons
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureReasons: [MaxFailedIndexesExceeded]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: Indexed
        completions: 4
        parallelism: 4
        backoffLimitPerIndex: 1
        maxFailedIndexes: 4
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# It can.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureReasons: [MaxFailedIndexesExceeded]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: Indexed
        completions: 4
        parallelism: 4
        backoffLimitPerIndex: 1
        maxFailedIndexes: 3
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Per-index limits lift backoffLimit.
# want: warn spec.failurePolicy.rules[0].onJobFailureReasons
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [BackoffLimitExceeded]}]}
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
# A pod can fail with no exit code.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [BackoffLimitExceeded]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [0]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# One reason of two.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureReasons: [PodFailurePolicy, BackoffLimitExceeded]}]
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# One target of two.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureReasons: [PodFailurePolicy]}]}
  replicatedJobs:
  - name: a
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: b
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
