apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        completions: 1
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              env:
              - name: V
                valueFrom:
                  fieldRef:
                    fieldPath: metadata.labels['jobset.sigs.k8s.io/coordinator']
