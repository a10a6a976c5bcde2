apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  # Configurations run in name order. This one must sort before JobSet's, to see what the author left out.
  name: jobgate
  annotations:
    cert-manager.io/inject-ca-from: jobgate-system/jobgate
webhooks:
- name: mutate.jobgate.dev
  clientConfig:
    service: {name: jobgate, namespace: jobgate-system, path: /mutate}
  admissionReviewVersions: [v1]
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 3
  # A later webhook may write a null, as JobSet's did up to v0.5.
  reinvocationPolicy: IfNeeded
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: [kube-system, kube-public, kube-node-lease, jobgate-system, jobset-system, cert-manager]
    - {key: jobgate.dev/mode, operator: NotIn, values: ["off"]}
  rules:
  - apiGroups: [batch]
    apiVersions: [v1]
    resources: [jobs, cronjobs]
    operations: [CREATE, UPDATE]
  - apiGroups: [jobset.x-k8s.io]
    apiVersions: [v1alpha2]
    resources: [jobsets]
    operations: [CREATE, UPDATE]
  # Terminating objects are not skipped: an apply that removes a finalizer needs its defaults back.
  matchConditions:
  - name: not-a-child-job
    expression: >-
      request.kind.kind != 'Job' || !has(object.metadata.ownerReferences) ||
      !object.metadata.ownerReferences.exists(o, has(o.controller) && o.controller && (
      o.kind == 'JobSet' && o.apiVersion.startsWith('jobset.x-k8s.io/') ||
      o.kind == 'CronJob' && o.apiVersion.startsWith('batch/')))
  - name: spec-changed
    expression: request.operation != 'UPDATE' || object.?spec != oldObject.?spec
