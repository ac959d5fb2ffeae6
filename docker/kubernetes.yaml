# Three servers, at gridwalk-N.gridwalk.gridwalk.svc:7470. Needs Kubernetes 1.34. See docs/deploy.md.
apiVersion: v1
kind: Namespace
metadata:
  name: gridwalk
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# A scene lives on one server, so clients address each pod. A draining pod is not ready, but keeps
# its name while they move their scenes off it.
apiVersion: v1
kind: Service
metadata: {name: gridwalk, namespace: gridwalk}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: gridwalk}
  ports:
    - {name: gridwalk, port: 7470, targetPort: gridwalk}
    - {name: http, port: 7471, targetPort: http}
---
# Every server holds every map, so any ready one can answer a query that names no scene.
apiVersion: v1
kind: Service
metadata: {name: gridwalk-maps, namespace: gridwalk}
spec:
  selector: {app.kubernetes.io/name: gridwalk}
  ports:
    - {name: gridwalk, port: 7470, targetPort: gridwalk}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gridwalk, namespace: gridwalk}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: gridwalk}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: gridwalk, namespace: gridwalk}
spec:
  serviceName: gridwalk
  replicas: 3
  podManagementPolicy: Parallel
  # Clients find a restarted server before the next one drains. Before Kubernetes 1.34, a Parallel
  # StatefulSet ignores this.
  minReadySeconds: 10
  selector:
    matchLabels: {app.kubernetes.io/name: gridwalk}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gridwalk}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # They would be GRIDWALK_* variables, as settings are.
      terminationGracePeriodSeconds: 30 # The server drains for up to 25 s.
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: gridwalk}
      containers:
        - name: server
          image: gridwalk:0.2.0
          env:
            - {name: GRIDWALK_TOKEN_FILE, value: /run/secrets/gridwalk/token}
            - {name: GRIDWALK_TLS_SERVER_CERT, value: /run/secrets/gridwalk-tls/tls.crt}
            - {name: GRIDWALK_TLS_SERVER_KEY, value: /run/secrets/gridwalk-tls/tls.key}
            - {name: GRIDWALK_LOG_FORMAT, value: json}
            - name: GRIDWALK_THREADS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu}
          ports:
            - {name: gridwalk, containerPort: 7470}
            - {name: http, containerPort: 7471}
          resources: # No CPU limit: throttling would make frames late.
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 1Gi}
          startupProbe:
            httpGet: {path: /readyz, port: http, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: http, scheme: HTTPS}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http, scheme: HTTPS}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /run/secrets/gridwalk, readOnly: true}
            - {name: tls, mountPath: /run/secrets/gridwalk-tls, readOnly: true}
      volumes:
        - name: token
          secret: {secretName: gridwalk, defaultMode: 0440}
        - name: tls
          secret: {secretName: gridwalk-tls, defaultMode: 0440}
