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
        values: [42]
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: trainer:1
        restartPolicy: Never
        restartPolicyRules:
        - action: Restart
          exitCodes:
            operator: In
            values: [42, 75]
