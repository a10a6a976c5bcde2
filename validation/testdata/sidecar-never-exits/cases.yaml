# The first version of the proxy, with its command.
# want: warn spec.jobTemplate.spec.template.spec.containers[1].command[0]
apiVersion: batch/v1
kind: CronJob
metadata: {name: train}
spec:
  schedule: '0 3 * * *'
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
          - {name: main, image: 'trainer:1'}
          - name: proxy
            image: 'gcr.io/cloudsql-docker/gce-proxy:1.33.2'
            command: [/cloud_sql_proxy, '-instances=a:b:c=tcp:5432']
---
# A mirror with a port, by digest, listed first.
# want: warn spec.template.spec.containers[0].image
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: proxy
        image: 'mirror.example:5000/google/cloud-sql-proxy@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'
      - {name: main, image: 'trainer:1'}
---
# The proxy inside a script.
# want: warn spec.replicatedJobs[0].template.spec.template.spec.containers[1].command[2]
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
            - {name: main, image: 'trainer:1'}
            - {name: proxy, image: 'tools:1', command: [sh, '-c', 'exec /alloydb-auth-proxy "$INSTANCE"']}
---
# Istio's proxy, written out, with its init container.
# want: warn spec.template.spec.containers[1].image
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      initContainers:
      - {name: istio-init, image: 'docker.io/istio/proxyv2:1.24.0', args: [istio-iptables, '-p', '15001']}
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: proxy, image: 'docker.io/istio/proxyv2:1.24.0', args: [proxy, sidecar]}
---
# A log shipper.
# want: warn spec.template.spec.containers[1].image
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'trainer:1'}, {name: logs, image: 'fluent/fluent-bit:3.1'}]
---
# A log follower.
# want: warn spec.template.spec.containers[1].args[2]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: logs, image: busybox, args: [/bin/sh, '-c', 'tail -n+1 -F /logs/out']}
---
# A deadline ends it, but as a failure.
# want: warn spec.template.spec.containers[1].image
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  activeDeadlineSeconds: 600
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'}
---
# An image whose name only starts the same.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'trainer:1'}, {name: proxy, image: 'example/cloud-sql-proxy-migrator:1'}]
---
# The proxy alone is the work.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'}]
---
# The image with another command.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0', command: [/backup.sh]}
---
# Fluentd as the image of a script.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: flush, image: 'fluent/fluentd:v1.17', args: [ruby, flush.rb]}
---
# Words that only contain a sign.
# want: warn spec.template.spec.containers[1].image
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1', args: [--task=skills, --data=mosquito, 'quite a ubiquitous_skill', equity]}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0', args: ['a:b:c']}
---
# A sign that runs on into another word.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1', args: [--task=skills, '--quitEndpoint=localhost:9091']}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0', args: ['a:b:c']}
---
# The proxy can be told to quit.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0', args: ['--quitquitquit', 'a:b:c']}
---
# The same through a variable.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - name: proxy
        image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'
        env: [{name: CSQL_PROXY_QUITQUITQUIT, value: 'true'}]
---
# The work can signal it.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      shareProcessNamespace: true
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'}
---
# The proxy waits for a file.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - name: proxy
        image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'
        command: [sh, '-c', '/cloud_sql_proxy -instances=a & while true; do [ -f /pod/done ] && exit 0; sleep 1; done']
---
# A probe stops it.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - name: proxy
        image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'
        livenessProbe: {exec: {command: [test, '!', '-f', /pod/done]}}
---
# A workbench with a proxy.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1', command: [sleep, infinity]}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'}
---
# No pods.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  completions: 0
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'}
---
# A container that restarts is for never-finishes.
# want: nothing
# also: never-finishes
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'trainer:1'}
      - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0', restartPolicy: Always}
---
# The success policy does not wait for it.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: All, targetReplicatedJobs: [launcher]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: 'trainer:1'}
            - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'}
  - name: launcher
    template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}
---
# Another target is enough.
# want: nothing
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: Any, targetReplicatedJobs: [workers, launcher]}
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: 'trainer:1'}
            - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'}
  - name: launcher
    template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}
---
# A later stage waits for it.
# want: warn spec.replicatedJobs[0].template.spec.template.spec.containers[1].image
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  successPolicy: {operator: All, targetReplicatedJobs: [fit]}
  replicatedJobs:
  - name: load
    template:
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: 'trainer:1'}
            - {name: proxy, image: 'gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.14.0'}
  - name: fit
    dependsOn: [{name: load, status: Complete}]
    template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}}}}
---
# Vault's agent in a CronJob.
# want: warn spec.jobTemplate.spec.template.metadata.annotations[vault.hashicorp.com/agent-inject]
apiVersion: batch/v1
kind: CronJob
metadata: {name: train}
spec:
  schedule: '0 3 * * *'
  jobTemplate:
    spec:
      template:
        metadata: {annotations: {vault.hashicorp.com/agent-inject: 'true'}}
        spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# Vault's init-only mode.
# want: nothing
apiVersion: batch/v1
kind: CronJob
metadata: {name: train}
spec:
  schedule: '0 3 * * *'
  jobTemplate:
    spec:
      template:
        metadata:
          annotations: {vault.hashicorp.com/agent-inject: 'true', vault.hashicorp.com/agent-pre-populate-only: 'True'}
        spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# Vault's agent can be told to quit.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    metadata: {annotations: {vault.hashicorp.com/agent-inject: 'true', vault.hashicorp.com/agent-enable-quit: 'true'}}
    spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# Vault turned off.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    metadata: {annotations: {vault.hashicorp.com/agent-inject: 'false'}}
    spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# The meshes inject native sidecars by default.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    metadata: {annotations: {sidecar.istio.io/inject: 'true', linkerd.io/inject: enabled}}
    spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# Istio without its native sidecar.
# want: warn spec.replicatedJobs[0].template.spec.template.metadata.annotations[sidecar.istio.io/nativeSidecar]
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: train}
spec:
  replicatedJobs:
  - name: workers
    template:
      spec:
        template:
          metadata: {annotations: {sidecar.istio.io/nativeSidecar: 'false'}}
          spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# The same outside the mesh.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    metadata: {annotations: {sidecar.istio.io/nativeSidecar: 'false'}, labels: {sidecar.istio.io/inject: 'false'}}
    spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# Linkerd without its native sidecar.
# want: warn spec.template.metadata.annotations[config.linkerd.io/proxy-enable-native-sidecar]
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    metadata: {annotations: {config.linkerd.io/proxy-enable-native-sidecar: 'false'}}
    spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1'}]}
---
# The same with a wrapper that stops it.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    metadata: {annotations: {config.linkerd.io/proxy-enable-native-sidecar: 'false'}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: 'trainer:1', command: [linkerd-await, '--shutdown', '--', migrate]}]
