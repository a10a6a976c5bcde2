# An empty tag, as an unset variable leaves it.
# want: warn spec.template.spec.containers[0].image
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:'}]}}
---
# A trailing space.
# want: warn spec.template.spec.containers[0].image
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'trainer:1 '}]}}
---
# An image trigger fills in a single space.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: ' '}]}}
---
# A port and a digest.
# want: nothing
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: registry.example:5000/a/b:v1@sha256:abababababababababababababababababababababababababababababababab
---
# An init container.
# want: warn spec.template.spec.initContainers[0].image
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      initContainers: [{name: setup, image: '${IMAGE}'}]
      containers: [{name: main, image: 'trainer:1'}]
