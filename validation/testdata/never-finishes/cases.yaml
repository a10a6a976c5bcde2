# One target with replicas is enough.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: Any, targetReplicatedJobs: [a, b]}
  replicatedJobs:
  - name: a
    replicas: 0
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# All over no Jobs is met by the first success.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: All, targetReplicatedJobs: [a]}
  replicatedJobs:
  - name: a
    replicas: 0
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# An empty JobSet may be meant.
# want: warn spec.replicatedJobs
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: Any, targetReplicatedJobs: []}
  replicatedJobs:
  - name: a
    replicas: 0
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A needed server.
# want: warn spec.replicatedJobs[0].template.spec.template.spec.containers[0].restartPolicy
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: a
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', restartPolicy: Always}]}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A restart rule that takes 0.
# want: warn spec.template.spec.containers[0].restartPolicyRules
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: trainer:1
        restartPolicy: Never
        restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [42]}}]
---
# The success policy ends the server.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: All, targetReplicatedJobs: [b]}
  replicatedJobs:
  - name: a
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', restartPolicy: Always}]}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Any needs only one target to finish.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: Any, targetReplicatedJobs: []}
  replicatedJobs:
  - name: a
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', restartPolicy: Always}]}
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A deadline ends the server.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  activeDeadlineSeconds: 60
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', restartPolicy: Always}]}
---
# A native sidecar.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      initContainers: [{name: proxy, image: 'trainer:1', restartPolicy: Always}]
      containers: [{name: main, image: 'trainer:1'}]
---
# No pods, and work to do.
# want: warn spec.jobTemplate.spec.parallelism
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      parallelism: 0
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# No pods, and no work.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 0
  completions: 0
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
