apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: jobgate
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: jobgate
spec:
  secretName: jobgate-tls
  dnsNames:
  - jobgate.jobgate-system.svc
  # The certificate is its own CA. With the key kept, the API server trusts both the old and the
  # renewed one while the pods catch up.
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  commonName: jobgate.jobgate-system.svc
  isCA: true
  usages: [digital signature, server auth]
  issuerRef:
    kind: Issuer
    name: jobgate
