apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  successPolicy:
    operator: All
    targetReplicatedJobs: [train, upload]
  replicatedJobs:
  - name: train
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
  - name: upload
    dependsOn:
    - name: train
      status: Complete
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
