# Waiting to be ready is no better.
# want: deny spec.replicatedJobs[1].dependsOn[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: a
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: b
    dependsOn: [{name: b, status: Ready}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A stage without replicas waits for nothing.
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
    replicas: 0
    dependsOn: [{name: b, status: Complete}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A server never completes.
# want: deny spec.replicatedJobs[1].dependsOn[0]
# config: featureGates: {ContainerRestartRules: true}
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
    dependsOn: [{name: a, status: Complete}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# That rests on a beta gate.
# want: warn spec.replicatedJobs[1].dependsOn[0]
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
    dependsOn: [{name: a, status: Complete}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# With the gate off, the container exits.
# want: nothing
# config: featureGates: {ContainerRestartRules: false}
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
    dependsOn: [{name: a, status: Complete}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A server does get ready.
# want: nothing
# config: featureGates: {ContainerRestartRules: true}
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
    dependsOn: [{name: a, status: Ready}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A server without replicas is complete at once.
# want: nothing
# config: featureGates: {ContainerRestartRules: true}
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: a
    replicas: 0
    template:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', restartPolicy: Always}]}
  - name: b
    dependsOn: [{name: a, status: Complete}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A sidecar ends with its pod.
# want: nothing
# config: featureGates: {ContainerRestartRules: true}
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: a
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            initContainers: [{name: proxy, image: 'trainer:1', restartPolicy: Always}]
            containers: [{name: main, image: 'trainer:1'}]
  - name: b
    dependsOn: [{name: a, status: Complete}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A Job without pods can be scaled up by hand.
# want: warn spec.replicatedJobs[1].dependsOn[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: a
    template:
      spec:
        parallelism: 0
        completions: 1
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
  - name: b
    dependsOn: [{name: a, status: Complete}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A port goes into the Service even from a template without replicas.
# want: warn spec.replicatedJobs[0].template.spec.template.spec.containers[0].ports[0]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: a
    replicas: 0
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: 'trainer:1', ports: [{containerPort: 70000}]}]
  - name: b
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
