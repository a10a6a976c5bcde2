apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  podFailurePolicy:
    rules:
    - action: Ignore
      onExitCodes:
        operator: NotIn
        values: [42]
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: trainer:1
