apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  successPolicy:
    operator: Any
    targetReplicatedJobs: [leader]
  replicatedJobs:
  - name: leader
    replicas: 0
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
  - name: workers
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
