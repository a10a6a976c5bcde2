# Exactly one restart for each pod.
# want: warn spec.backoffLimit
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 8
  completions: 8
  backoffLimit: 8
  template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1'}]}}
---
# One more.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 8
  completions: 8
  backoffLimit: 9
  template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1'}]}}
---
# 0 means the first failure.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 8
  completions: 8
  backoffLimit: 0
  template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1'}]}}
---
# A plain Job's 6 may be the default.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 8
  completions: 8
  backoffLimit: 6
  template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1'}]}}
---
# A template's 6 was chosen.
# want: warn spec.replicatedJobs[0].template.spec.backoffLimit
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 8
        completions: 8
        backoffLimit: 6
        template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1'}]}}
---
# A template's default.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 8
        completions: 8
        template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1'}]}}
---
# Never counts pods.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 8
  completions: 8
  backoffLimit: 3
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# One pod.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  backoffLimit: 1
  template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'trainer:1'}]}}
