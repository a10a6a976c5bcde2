apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations:
    alpha.jobset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/zone
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        completionMode: NonIndexed
        parallelism: 4
        completions: 4
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
