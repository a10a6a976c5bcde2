apiVersion: apps/v1
kind: Deployment
metadata:
  name: jobgate
  labels:
    app.kubernetes.io/name: jobgate
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: jobgate
  template:
    metadata:
      labels:
        app.kubernetes.io/name: jobgate
    spec:
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: jobgate
      containers:
      - name: jobgate
        image: jobgate
        args:
        - serve
        - --listen=:9443
        - --metrics-listen=:8080
        - --cert-dir=/etc/jobgate/tls
        - --config=/etc/jobgate/config/config.yaml
        env:
        - name: GOMEMLIMIT
          value: 800MiB
        ports:
        - name: https
          containerPort: 9443
        - name: metrics
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /readyz
            port: metrics
          periodSeconds: 5
        livenessProbe:
          httpGet:
            path: /healthz
            port: metrics
          timeoutSeconds: 5
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
          limits:
            memory: 1Gi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
        volumeMounts:
        - name: tls
          mountPath: /etc/jobgate/tls
          readOnly: true
        - name: config
          mountPath: /etc/jobgate/config
          readOnly: true
      volumes:
      - name: tls
        secret:
          secretName: jobgate-tls
      - name: config
        configMap:
          name: jobgate
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: jobgate
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: jobgate
