apiVersion: v1
kind: Service
metadata:
  name: jobgate
  labels:
    app.kubernetes.io/name: jobgate
spec:
  selector:
    app.kubernetes.io/name: jobgate
  ports:
  - name: https
    port: 443
    targetPort: https
  - name: metrics
    port: 8080
    targetPort: metrics
