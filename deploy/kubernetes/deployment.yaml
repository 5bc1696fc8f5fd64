apiVersion: apps/v1
kind: Deployment
metadata:
  name: regbot
spec:
  # One process owns the database, so the old pod stops before the new one starts.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: regbot}
  template:
    metadata:
      labels: {app.kubernetes.io/name: regbot}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532 # On OpenShift, remove this line: the cluster assigns the user and the group.
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: regbot
          image: regbot
          args: [serve]
          ports:
            - {name: http, containerPort: 8080}
            - {name: chat, containerPort: 8081}
          # An upgrade migrates the database before the service listens.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 30
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/regbot, readOnly: true}
            - {name: secrets, mountPath: /run/secrets/regbot, readOnly: true}
            - {name: state, mountPath: /var/lib/regbot}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: regbot}
        - name: secrets
          secret: {secretName: regbot}
        - name: state
          persistentVolumeClaim: {claimName: regbot}
        - name: tmp
          emptyDir: {sizeLimit: 4Gi}
