# Another code first.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: In, values: [42]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# 137 alone.
# want: warn spec.podFailurePolicy.rules[0]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: Count, onExitCodes: {operator: In, values: [137]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Both codes are ignored first.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: Ignore, onExitCodes: {operator: In, values: [137, 143]}}
    - {action: FailJob, onExitCodes: {operator: NotIn, values: [0]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Both codes are left out.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - {action: FailJob, onExitCodes: {operator: NotIn, values: [137, 143]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: 'True'}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
