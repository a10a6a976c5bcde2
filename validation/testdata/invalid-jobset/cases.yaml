# The CRD's schema applies.
# want: deny spec.successPolicy.operator
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: Most}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# So do its list keys.
# want: deny spec.replicatedJobs[0].template.spec.template.spec.containers[0].env[1]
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
            containers: [{name: main, image: 'trainer:1', env: [{name: A}, {name: A}]}]
---
# So do its CEL rules.
# want: deny spec
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  startupPolicy: {startupPolicyOrder: InOrder}
  replicatedJobs:
  - name: a
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
  - name: b
    dependsOn: [{name: a, status: Complete}]
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A claim that nothing mounts.
# want: deny spec.replicatedJobs
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  volumeClaimPolicies:
  - templates:
    - {metadata: {name: scratch}, spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Features behind JobSet's gates pass.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  activeDeadlineSeconds: 60
  failurePolicy: {maxRestarts: 1, rules: [{action: RestartJob}]}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Unless the config turns the gate off.
# want: deny spec
# config: featureGates: {RestartJob: false}
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  failurePolicy: {maxRestarts: 1, rules: [{action: RestartJob}]}
  replicatedJobs:
  - name: workers
    template:
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A misspelt field.
# want: deny spec.replicatedJobs[0].template.spec.backofLimit
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        backofLimit: 1
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
---
# A misplaced field.
# want: deny spec.replicatedJobs[0].template.spec.template.spec.backoffLimit
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec: {restartPolicy: Never, backoffLimit: 1, containers: [{name: main, image: 'trainer:1'}]}
---
# A field like no other may be new.
# want: warn spec.replicatedJobs[0].template.spec.checkpointing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        checkpointing: true
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}
