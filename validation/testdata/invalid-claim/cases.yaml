# No access mode.
# want: deny spec.volumeClaimPolicies[0].templates[0].spec.accessModes
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  volumeClaimPolicies:
  - {templates: [{metadata: {name: scratch}, spec: {resources: {requests: {storage: 1Gi}}}}]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: 'trainer:1', volumeMounts: [{name: scratch, mountPath: /scratch}]}
---
# A size of zero.
# want: deny spec.volumeClaimPolicies[0].templates[0].spec.resources.requests[storage]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  volumeClaimPolicies:
  - templates:
    - {metadata: {name: scratch}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: '0'}}}}
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: 'trainer:1', volumeMounts: [{name: scratch, mountPath: /scratch}]}
