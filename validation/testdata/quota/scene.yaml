apiVersion: v1
kind: Namespace
metadata:
  name: gpus
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: gpus}
spec: {hard: {requests.nvidia.com/gpu: 16}}
status: {hard: {requests.nvidia.com/gpu: 16}, used: {requests.nvidia.com/gpu: 16}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: cpus
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: cpus}
spec: {hard: {cpu: 4, limits.memory: 8Gi}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: counted
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: counted}
spec: {hard: {pods: 3, count/jobs.batch: 2, requests.storage: 10Gi}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: scoped
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: scoped}
spec: {hard: {pods: 0}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [usual]}]}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: timed
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: timed}
spec: {hard: {pods: 0}, scopes: [Terminating]}
---
apiVersion: v1
kind: Namespace
metadata:
  name: kept
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: kept}
spec: {hard: {count/pods: 2}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: usual}
value: 1
globalDefault: true
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 2
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: heavy}
handler: heavy
overhead: {podFixed: {cpu: 1}}
---
# A quota that is merely in use.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: case-26, namespace: gpus}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 16}}}]}}}
---
# One pod is too large.
# want: warn spec.template.spec
apiVersion: batch/v1
kind: Job
metadata: {name: case-27, namespace: gpus}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 17}}}]}}}
---
# The pods at once are too many.
# want: warn spec.parallelism
apiVersion: batch/v1
kind: Job
metadata: {name: case-28, namespace: gpus}
spec: {parallelism: 3, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 8}}}]}}}
---
# Only as many run as there are completions.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: case-29, namespace: gpus}
spec: {parallelism: 3, completions: 2, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 8}}}]}}}
---
# Two templates start together.
# want: warn spec.replicatedJobs
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: case-30, namespace: gpus}
spec:
  replicatedJobs:
  - {name: a, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 16}}}]}}}}}
  - {name: b, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 16}}}]}}}}}
---
# A stage that waits for readiness runs beside the other.
# want: warn spec.replicatedJobs
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: case-31, namespace: gpus}
spec:
  replicatedJobs:
  - {name: a, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 16}}}]}}}}}
  - {name: b, dependsOn: [{name: a, status: Ready}], template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 16}}}]}}}}}
---
# Stages that each fit.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: case-32, namespace: gpus}
spec:
  replicatedJobs:
  - {name: a, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 16}}}]}}}}}
  - {name: b, dependsOn: [{name: a, status: Complete}], template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 16}}}]}}}}}
---
# A container states neither value.
# want: warn spec.template.spec.containers[0].resources
apiVersion: batch/v1
kind: Job
metadata: {name: case-33, namespace: cpus}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Limits supply the requests.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: case-34, namespace: cpus}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {cpu: 4, memory: 1Gi}}}]}}}
---
# The runtime class adds its overhead.
# want: warn spec.template.spec
apiVersion: batch/v1
kind: Job
metadata: {name: case-35, namespace: cpus}
spec: {template: {spec: {restartPolicy: Never, runtimeClassName: heavy, containers: [{name: main, image: 'trainer:1', resources: {limits: {cpu: 4, memory: 1Gi}}}]}}}
---
# Too many pods.
# want: warn spec.parallelism
apiVersion: batch/v1
kind: Job
metadata: {name: case-36, namespace: counted}
spec: {parallelism: 4, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Too many Jobs.
# want: warn spec
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: case-37, namespace: counted}
spec:
  replicatedJobs:
  - {name: a, replicas: 3, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}}
---
# Too much storage.
# want: warn spec
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: case-38, namespace: counted}
spec:
  volumeClaimPolicies: [{templates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}}]}]
  replicatedJobs:
  - {name: a, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', volumeMounts: [{name: data, mountPath: /data}]}]}}}}}
---
# The default class puts the pod in the scope.
# want: warn spec.template.spec
apiVersion: batch/v1
kind: Job
metadata: {name: case-39, namespace: scoped}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Another class is out of it.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: case-40, namespace: scoped}
spec: {template: {spec: {restartPolicy: Never, priorityClassName: urgent, containers: [{name: main, image: 'trainer:1'}]}}}
---
# The Job's deadline does not make its pods Terminating.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: case-41, namespace: timed}
spec: {activeDeadlineSeconds: 60, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# The pod's does.
# want: warn spec.template.spec
apiVersion: batch/v1
kind: Job
metadata: {name: case-42, namespace: timed}
spec: {template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 60, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A server runs on beside a stage that also waits for another to complete.
# want: warn spec.replicatedJobs
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: beside, namespace: gpus}
spec:
  replicatedJobs:
  - {name: server, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 8}}}]}}}}}
  - {name: prepare, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}]}}}}}
  - {name: train, dependsOn: [{name: prepare, status: Complete}, {name: server, status: Ready}], template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 12}}}]}}}}}
---
# A stage whose readiness is awaited has completed by then.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: done, namespace: gpus}
spec:
  replicatedJobs:
  - {name: a, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 8}}}]}}}}}
  - {name: b, dependsOn: [{name: a, status: Complete}], template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 1}}}]}}}}}
  - {name: c, dependsOn: [{name: b, status: Complete}, {name: a, status: Ready}], template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1', resources: {limits: {nvidia.com/gpu: 12}}}]}}}}}
---
# Finished pods count against count/pods.
# want: warn spec.completions
apiVersion: batch/v1
kind: Job
metadata: {name: serial, namespace: kept}
spec: {completions: 3, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# They just fit.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: fitting, namespace: kept}
spec: {completions: 2, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# Too many at once is the only finding.
# want: warn spec.parallelism
apiVersion: batch/v1
kind: Job
metadata: {name: wide, namespace: kept}
spec: {completions: 6, parallelism: 3, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# They do not count against pods.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: serial, namespace: counted}
spec: {completions: 9, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# A success policy ends the Job early.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: early, namespace: kept}
spec: {completions: 3, completionMode: Indexed, successPolicy: {rules: [{succeededCount: 1}]}, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}
---
# The pods of all stages add up.
# want: warn spec.replicatedJobs
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: stages, namespace: kept}
spec:
  replicatedJobs:
  - {name: a, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}}
  - {name: b, dependsOn: [{name: a, status: Complete}], template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}}
  - {name: c, dependsOn: [{name: b, status: Complete}], template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}}
---
# One successful Job is enough.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: any, namespace: kept}
spec:
  successPolicy: {operator: Any}
  replicatedJobs:
  - {name: a, template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}}
  - {name: b, template: {spec: {completions: 5, parallelism: 1, template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}}
