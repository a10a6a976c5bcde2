apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes:
        operator: In
        values: [-9]
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: trainer:1
