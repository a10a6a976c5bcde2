# An equal suspend.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  suspend: true
  replicatedJobs:
  - name: workers
    template:
      spec:
        suspend: true
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A name.
# want: warn spec.replicatedJobs[0].template.metadata.name
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      metadata: {name: mine}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# The entry's own name.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      metadata: {name: workers}
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Another subdomain.
# want: warn spec.replicatedJobs[0].template.spec.template.spec.subdomain
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec: {restartPolicy: Never, subdomain: mine, containers: [{name: main, image: 'trainer:1'}]}
---
# The same subdomain.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec: {restartPolicy: Never, subdomain: train, containers: [{name: main, image: 'trainer:1'}]}
---
# Without DNS hostnames it stands.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  network: {enableDNSHostnames: false}
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec: {restartPolicy: Never, subdomain: mine, containers: [{name: main, image: 'trainer:1'}]}
