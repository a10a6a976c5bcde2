# Two rules together.
# want: deny spec.podFailurePolicy.rules[2]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: In, values: [1]}}
    - {action: Count, onExitCodes: {operator: In, values: [2]}}
    - {action: FailJob, onExitCodes: {operator: In, values: [1, 2]}}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# NotIn after NotIn and In.
# want: deny spec.podFailurePolicy.rules[2]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: NotIn, values: [7]}}
    - {action: FailJob, onExitCodes: {operator: In, values: [7]}}
    - {action: Count, onExitCodes: {operator: NotIn, values: [3]}}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A rule for all containers covers one.
# want: deny spec.podFailurePolicy.rules[1]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: In, values: [42]}}
    - {action: Ignore, onExitCodes: {containerName: a, operator: In, values: [42]}}
  template:
    spec: {restartPolicy: Never, containers: [{name: a, image: 'trainer:1'}, {name: b, image: 'trainer:1'}]}
---
# A rule for one container does not cover all.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {containerName: a, operator: In, values: [42]}}
    - {action: Ignore, onExitCodes: {operator: In, values: [42]}}
  template:
    spec: {restartPolicy: Never, containers: [{name: a, image: 'trainer:1'}, {name: b, image: 'trainer:1'}]}
---
# Init containers count.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {containerName: main, operator: In, values: [42]}}
    - {action: Ignore, onExitCodes: {operator: In, values: [42]}}
  template:
    spec:
      restartPolicy: Never
      initContainers: [{name: setup, image: 'trainer:1'}]
      containers: [{name: main, image: 'trainer:1'}]
---
# Only an injected container could reach it.
# want: warn spec.podFailurePolicy.rules[1]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {containerName: main, operator: In, values: [42]}}
    - {action: Ignore, onExitCodes: {operator: In, values: [42]}}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Partial overlap.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: In, values: [2, 3]}}
    - {action: Ignore, onExitCodes: {operator: In, values: [3, 4]}}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# The same condition.
# want: deny spec.podFailurePolicy.rules[1]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Another status.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onPodConditions: [{type: DisruptionTarget, status: 'False'}]}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Exit codes never cover a condition.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: NotIn, values: [0]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Count without retries fails the index too.
# want: warn spec.podFailurePolicy.rules[1]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0
  podFailurePolicy:
    rules:
    - {action: Count, onExitCodes: {operator: In, values: [2]}}
    - {action: FailIndex, onExitCodes: {operator: In, values: [2]}}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Another controller reads the policy.
# want: warn spec.podFailurePolicy.rules[1]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  managedBy: example.com/other
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: In, values: [2]}}
    - {action: Ignore, onExitCodes: {operator: In, values: [2]}}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Nobody would see the denial.
# want: warn spec.podFailurePolicy.rules[1]
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  ownerReferences: [{apiVersion: example.com/v1, kind: Pipeline, name: p, uid: '1', controller: true}]
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: In, values: [2]}}
    - {action: Ignore, onExitCodes: {operator: In, values: [2]}}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A JobSet's catch-all comes first.
# want: deny spec.failurePolicy.rules[1]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: RestartJobSet}, {action: FailJobSet, onJobFailureReasons: [BackoffLimitExceeded]}]
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Targets add up.
# want: deny spec.failurePolicy.rules[2]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules:
    - {action: FailJobSet, targetReplicatedJobs: [a]}
    - {action: FailJobSet, targetReplicatedJobs: [b]}
    - {action: RestartJobSet}
  replicatedJobs:
  - name: a
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A template without replicas keeps its rule.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, targetReplicatedJobs: [a]}, {action: RestartJobSet}]
  replicatedJobs:
  - name: a
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: b
    replicas: 0
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# The one rule that acts differently is for a template without replicas.
# want: warn spec.failurePolicy.rules[2]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules:
    - {action: FailJobSet, targetReplicatedJobs: [z]}
    - {action: RestartJobSet, targetReplicatedJobs: [a]}
    - {action: RestartJobSet}
  replicatedJobs:
  - name: a
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: z
    replicas: 0
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# An earlier pattern that is part of a later one.
# want: warn spec.failurePolicy.rules[1]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules:
    - {action: FailJobSet, onJobFailureMessagePatterns: [exit code 1]}
    - {action: RestartJobSet, onJobFailureMessagePatterns: [exit code 137]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1, 137]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A space ends the earlier code.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules:
    - {action: FailJobSet, onJobFailureMessagePatterns: ['exit code 1 ']}
    - {action: RestartJobSet, onJobFailureMessagePatterns: [exit code 137]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1, 137]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Specific before general.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureReasons: [BackoffLimitExceeded]}, {action: RestartJobSet}]
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# An earlier rule with patterns.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: [backoff]}, {action: RestartJobSet}]
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A catch-all after all of today's reasons.
# want: warn spec.failurePolicy.rules[1]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules:
    - action: FailJobSet
      onJobFailureReasons:
      - PodFailurePolicy
      - BackoffLimitExceeded
      - DeadlineExceeded
      - MaxFailedIndexesExceeded
      - FailedIndexes
    - {action: RestartJobSet}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A restart without a budget fails the JobSet too.
# want: warn spec.failurePolicy.rules[1]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 0, rules: [{action: RestartJobSet}, {action: FailJobSet}]}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
