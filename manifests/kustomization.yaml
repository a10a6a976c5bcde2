apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

# The webhook configurations and the Certificate spell this namespace out too.
namespace: jobgate-system

resources:
- namespace.yaml
- certificate.yaml
- deployment.yaml
- service.yaml
- mutating-webhook.yaml
- validating-webhook.yaml

# The ConfigMap's name carries a hash, so a changed config rolls the pods.
configMapGenerator:
- name: jobgate
  files:
  - config.yaml

images:
- name: jobgate
  newName: jobgate
  newTag: dev
