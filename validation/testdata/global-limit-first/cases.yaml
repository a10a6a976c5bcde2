# A higher global limit.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 2
  backoffLimit: 3
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Both 0.
# want: warn spec.backoffLimit
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0
  backoffLimit: 0
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
