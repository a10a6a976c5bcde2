# A null, as a chart renders it. Without jobgate, server-side apply refuses this.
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
            onExitCodes: {operator: In, values: [42]}
            onPodConditions: null
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
