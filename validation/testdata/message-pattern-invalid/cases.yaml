# Another pattern still works.
# want: warn spec.failurePolicy.rules[0].onJobFailureMessagePatterns[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: [(, exit code 42]}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# RE2 has no lookahead.
# want: deny spec.failurePolicy.rules[0].onJobFailureMessagePatterns[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy:
    maxRestarts: 3
    rules: [{action: FailJobSet, onJobFailureMessagePatterns: ['exit code (?!143)']}]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
