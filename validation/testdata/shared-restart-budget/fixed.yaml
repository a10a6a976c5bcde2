apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  parallelism: 8
  completions: 8
  backoffLimit: 24
  template:
    spec:
      restartPolicy: OnFailure
      containers:
      - name: main
        image: trainer:1
