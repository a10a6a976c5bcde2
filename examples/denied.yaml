# The rule names a container that the pod lacks. Without jobgate this is admitted, and hangs.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        podFailurePolicy:
          rules:
          - action: FailJob
            onExitCodes: {containerName: mian, operator: In, values: [42]}
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
