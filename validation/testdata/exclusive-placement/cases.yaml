# An invalid key.
# want: deny metadata.annotations[alpha.jobset.sigs.k8s.io/exclusive-topology]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train, annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: node pool}}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# The template's key wins.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train, annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: node pool}}
spec:
  replicatedJobs:
  - name: workers
    template:
      metadata: {annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/zone}}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# The template's key is invalid.
# want: deny spec.replicatedJobs[0].template.metadata.annotations[alpha.jobset.sigs.k8s.io/exclusive-topology]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/zone}
spec:
  replicatedJobs:
  - name: workers
    template:
      metadata: {annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: ''}}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# The node-selector strategy.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations:
    alpha.jobset.sigs.k8s.io/exclusive-topology: pool
    alpha.jobset.sigs.k8s.io/node-selector: 'true'
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: NonIndexed
        parallelism: 4
        completions: 4
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A pod that sets its own index.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/zone}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: NonIndexed
        template:
          metadata: {annotations: {batch.kubernetes.io/job-completion-index: '0'}}
          spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# Later indexes find no leader.
# want: warn spec.replicatedJobs[0].template.spec.completions
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/zone}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 2
        completions: 4
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# Another controller creates the pods.
# want: warn spec.replicatedJobs[0].template.spec.completionMode
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/zone}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: NonIndexed
        managedBy: example.com/other
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
