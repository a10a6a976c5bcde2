# A single Job.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        ttlSecondsAfterFinished: 600
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# The last Job of a chain.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: a
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: b
    dependsOn: [{name: a, status: Complete}]
    template:
      spec:
        ttlSecondsAfterFinished: 600
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Its success ends the JobSet.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: All, targetReplicatedJobs: [a]}
  replicatedJobs:
  - name: a
    template:
      spec:
        ttlSecondsAfterFinished: 600
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Another template may take longer.
# want: warn spec.replicatedJobs[0].template.spec.ttlSecondsAfterFinished
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: a
    template:
      spec:
        ttlSecondsAfterFinished: 600
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A plain Job.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  ttlSecondsAfterFinished: 600
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
