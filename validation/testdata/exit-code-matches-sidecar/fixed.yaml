apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  podFailurePolicy:
    rules:
    - action: Ignore
      onExitCodes:
        containerName: main
        operator: In
        values: [143]
  template:
    spec:
      restartPolicy: Never
      initContainers:
      - name: proxy
        image: trainer:1
        restartPolicy: Always
      containers:
      - name: main
        image: trainer:1
