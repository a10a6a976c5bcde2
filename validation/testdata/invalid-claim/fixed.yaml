apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  volumeClaimPolicies:
  - templates:
    - metadata:
        name: scratch
      spec:
        accessModes: [ReadWriteMany]
        resources:
          requests:
            storage: 1Gi
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              volumeMounts:
              - name: scratch
                mountPath: /scratch
