apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  failurePolicy:
    maxRestarts: 0
    rules:
    - action: RestartJobSetAndIgnoreMaxRestarts
      onJobFailureMessagePatterns: [OOMKilled]
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy:
          rules:
          - action: FailJob
            onExitCodes:
              operator: In
              values: [137]
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
