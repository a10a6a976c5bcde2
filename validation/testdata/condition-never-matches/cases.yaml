# A misspelling.
# want: warn spec.podFailurePolicy.rules[0].onPodConditions[0].type
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTraget, status: 'True'}]}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# The wrong case.
# want: warn spec.podFailurePolicy.rules[0].onPodConditions[0].type
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: disruptiontarget, status: 'True'}]}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Custom conditions.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  podFailurePolicy:
    rules:
    - action: FailJob
      onPodConditions:
      - {type: ConfigIssue, status: 'True'}
      - {type: example.com/OOMKilled, status: 'True'}
      - {type: DisruptionBudget, status: 'True'}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
