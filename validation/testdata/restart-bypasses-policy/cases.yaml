# The container's policy takes everything.
# want: warn spec.podFailurePolicy.rules[0]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [0]}}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', restartPolicy: OnFailure}]}
---
# One code carved out of NotIn.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [0]}}]}
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: trainer:1
        restartPolicy: Never
        restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [75]}}]
---
# A sidecar that the rule does not name.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
  template:
    spec:
      restartPolicy: Never
      initContainers: [{name: proxy, image: 'trainer:1', restartPolicy: Always}]
      containers: [{name: main, image: 'trainer:1'}]
---
# A sidecar that it names.
# want: warn spec.podFailurePolicy.rules[0]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules: [{action: FailJob, onExitCodes: {containerName: proxy, operator: In, values: [42]}}]
  template:
    spec:
      restartPolicy: Never
      initContainers: [{name: proxy, image: 'trainer:1', restartPolicy: Always}]
      containers: [{name: main, image: 'trainer:1'}]
---
# The rule is for another container.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {containerName: a, operator: In, values: [42]}}]}
  template:
    spec:
      restartPolicy: Never
      containers: [{name: a, image: 'trainer:1'}, {name: b, image: 'trainer:1', restartPolicy: OnFailure}]
---
# In-place restart.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {restartStrategy: InPlaceRestart}
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 4
        completions: 4
        backoffLimit: 2147483647
        podReplacementPolicy: Failed
        podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              restartPolicy: Never
              restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0]}}]
