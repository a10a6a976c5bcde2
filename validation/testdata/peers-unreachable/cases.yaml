# One pod.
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
          spec: {restartPolicy: Never, hostNetwork: true, containers: [{name: main, image: 'trainer:1'}]}
---
# Peers in other Jobs.
# want: warn spec.replicatedJobs[0].template.spec.template.spec.dnsPolicy
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    replicas: 2
    template:
      spec:
        template:
          spec: {restartPolicy: Never, hostNetwork: true, containers: [{name: main, image: 'trainer:1'}]}
---
# Pods without names.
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
        parallelism: 4
        completions: 4
        template:
          spec: {restartPolicy: Never, hostNetwork: true, containers: [{name: main, image: 'trainer:1'}]}
---
# A plain Job with a subdomain.
# want: warn spec.template.spec.dnsPolicy
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    spec:
      restartPolicy: Never
      hostNetwork: true
      subdomain: peers
      containers: [{name: main, image: 'trainer:1'}]
---
# A coordinator without hostnames.
# want: warn spec.network.enableDNSHostnames
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  coordinator: {replicatedJob: workers}
  network: {enableDNSHostnames: false}
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 4
        completions: 4
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# The author's own Service.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  coordinator: {replicatedJob: workers}
  network: {enableDNSHostnames: false}
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 4
        completions: 4
        template:
          spec: {restartPolicy: Never, subdomain: train, containers: [{name: main, image: 'trainer:1'}]}
---
# A long full name.
# want: warn spec.replicatedJobs[0].template.spec.template.spec.setHostnameAsFQDN
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: a-rather-long-name}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 4
        completions: 4
        template:
          spec: {restartPolicy: Never, setHostnameAsFQDN: true, containers: [{name: main, image: 'trainer:1'}]}
---
# A short one.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        parallelism: 4
        completions: 4
        template:
          spec: {restartPolicy: Never, setHostnameAsFQDN: true, containers: [{name: main, image: 'trainer:1'}]}
