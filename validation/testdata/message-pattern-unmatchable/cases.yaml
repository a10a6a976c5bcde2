# A stale rule index.
# want: warn spec.failurePolicy.rules[0].onJobFailureMessagePatterns[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: [rule at index 1]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A code that no rule takes.
# want: warn spec.failurePolicy.rules[0].onJobFailureMessagePatterns[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureMessagePatterns: [exit code 43]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A code that NotIn leaves out.
# want: warn spec.failurePolicy.rules[0].onJobFailureMessagePatterns[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: ['exit code 143 ']}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [143]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Regular expressions are tried too.
# want: warn spec.failurePolicy.rules[0].onJobFailureMessagePatterns[1]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: [exit code (41|42) .* 0$, .*OOMKilled.*]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Anchors hold.
# want: warn spec.failurePolicy.rules[0].onJobFailureMessagePatterns[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureMessagePatterns: [^exit code 42]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A Job that cannot fail writes no message.
# want: warn spec.failurePolicy.rules[0].onJobFailureMessagePatterns[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureMessagePatterns: [OOMKilled]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        backoffLimit: 2147483647
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A pod name.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: [train-workers-0-0, for pod prod/]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A fixed message.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: ['(?i)BACKOFF limit']}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A condition.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: [has condition DisruptionTarget]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy:
          rules: [{action: FailJob, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}]
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Another controller writes its own messages.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 3, rules: [{action: FailJobSet, onJobFailureMessagePatterns: [OOMKilled]}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        managedBy: example.com/other
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
