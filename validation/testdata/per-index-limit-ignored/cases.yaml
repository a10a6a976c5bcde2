# JobSet's default is OnFailure.
# want: warn spec.replicatedJobs[0].template.spec.backoffLimitPerIndex
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: Indexed
        completions: 4
        parallelism: 4
        backoffLimitPerIndex: 1
        template: {spec: {containers: [{name: main, image: 'trainer:1'}]}}
---
# The container's own policy lets the pod fail.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 1
  template:
    spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1', restartPolicy: Never}]}
