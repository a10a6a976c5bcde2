# No index.
# want: warn spec.template.spec.containers[0].env[0].valueFrom.fieldRef
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: trainer:1
        env:
        - name: V
          valueFrom:
            fieldRef: {fieldPath: 'metadata.annotations[''batch.kubernetes.io/job-completion-index'']'}
---
# JobSet defaults to Indexed.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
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
              env:
              - name: V
                valueFrom:
                  fieldRef: {fieldPath: 'metadata.annotations[''batch.kubernetes.io/job-completion-index'']'}
---
# The template sets the key.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          metadata: {labels: {jobset.sigs.k8s.io/coordinator: leader}}
          spec:
            restartPolicy: Never
            containers:
            - name: main
              image: trainer:1
              env:
              - name: V
                valueFrom: {fieldRef: {fieldPath: 'metadata.labels[''jobset.sigs.k8s.io/coordinator'']'}}
---
# A volume.
# want: warn spec.template.spec.volumes[0].downwardAPI.items[0].fieldRef
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      volumes:
      - name: v
        downwardAPI:
          items:
          - path: i
            fieldRef: {fieldPath: 'metadata.annotations[''batch.kubernetes.io/job-completion-index'']'}
      containers: [{name: main, image: 'trainer:1'}]
