# An explicit 1.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        completions: 4
        parallelism: 1
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A plain Job.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completions: 4
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
