# An ordinary init container.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [143]}}]}
  template:
    spec:
      restartPolicy: Never
      initContainers: [{name: setup, image: 'trainer:1'}]
      containers: [{name: main, image: 'trainer:1'}]
---
# Another code.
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
# NotIn matches too.
# want: warn spec.podFailurePolicy.rules[0]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [75]}}]}
  template:
    spec:
      restartPolicy: Never
      initContainers: [{name: proxy, image: 'trainer:1', restartPolicy: Always}]
      containers: [{name: main, image: 'trainer:1'}]
