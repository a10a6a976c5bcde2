apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: jobgate
  annotations:
    cert-manager.io/inject-ca-from: jobgate-system/jobgate
# One entry for each value of the namespace label jobgate.dev/mode, but for "off". The API server
# picks the entry, so jobgate never has to read a namespace.
webhooks:
- name: validate.jobgate.dev
  clientConfig:
    service: {name: jobgate, namespace: jobgate-system, path: /validate}
  admissionReviewVersions: [v1]
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 3
  namespaceSelector:
    matchExpressions:
    - &not-system
      key: kubernetes.io/metadata.name
      operator: NotIn
      values: [kube-system, kube-public, kube-node-lease, jobgate-system, jobset-system, cert-manager]
    - {key: jobgate.dev/mode, operator: NotIn, values: [warn, strict, "off"]}
  rules: &rules
  - apiGroups: [batch]
    apiVersions: [v1]
    resources: [jobs, cronjobs]
    operations: [CREATE, UPDATE]
  - apiGroups: [jobset.x-k8s.io]
    apiVersions: [v1alpha2]
    resources: [jobsets]
    operations: [CREATE, UPDATE]
  matchConditions: &conditions
  - name: not-a-child-job
    expression: >-
      request.kind.kind != 'Job' || !has(object.metadata.ownerReferences) ||
      !object.metadata.ownerReferences.exists(o, has(o.controller) && o.controller && (
      o.kind == 'JobSet' && o.apiVersion.startsWith('jobset.x-k8s.io/') ||
      o.kind == 'CronJob' && o.apiVersion.startsWith('batch/')))
  # Annotations count: exclusive placement is one.
  - name: spec-or-annotations-changed
    expression: >-
      request.operation != 'UPDATE' || object.?spec != oldObject.?spec ||
      object.metadata.?annotations != oldObject.metadata.?annotations
  - name: not-terminating
    expression: request.operation != 'UPDATE' || !has(object.metadata.deletionTimestamp)

- name: warn.validate.jobgate.dev
  clientConfig:
    service: {name: jobgate, namespace: jobgate-system, path: /validate/warn}
  admissionReviewVersions: [v1]
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 3
  namespaceSelector:
    matchExpressions:
    - *not-system
    - {key: jobgate.dev/mode, operator: In, values: [warn]}
  rules: *rules
  matchConditions: *conditions

- name: strict.validate.jobgate.dev
  clientConfig:
    service: {name: jobgate, namespace: jobgate-system, path: /validate/strict}
  admissionReviewVersions: [v1]
  failurePolicy: Ignore
  sideEffects: None
  timeoutSeconds: 3
  namespaceSelector:
    matchExpressions:
    - *not-system
    - {key: jobgate.dev/mode, operator: In, values: [strict]}
  rules: *rules
  matchConditions: *conditions
