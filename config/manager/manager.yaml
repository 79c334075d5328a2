apiVersion: apps/v1
kind: Deployment
metadata:
  name: kim
  namespace: kcp-system
  labels: {app.kubernetes.io/name: kim}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: kim}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kim}
    spec:
      serviceAccountName: kim
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: kim}
      containers:
        - name: manager
          image: kim:latest
          imagePullPolicy: IfNotPresent
          args: [--max-deletions-per-hour=20]
          env:
            # Go's own limit follows this one.
            - {name: CONTAINER_MEMORY_LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
            # A standby passes the registry cache's events on to the leader's address.
            - {name: POD_IP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: status.podIP}}}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
          # Enough for 10,000 Runtimes; see docs/performance.md.
          resources:
            requests: {cpu: 100m, memory: 640Mi}
            limits: {memory: 768Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /converter-config, readOnly: true}
            - {name: garden, mountPath: /gardener/kubeconfig, readOnly: true}
      volumes:
        - name: config
          configMap: {name: kim-config}
        - name: garden
          secret: {secretName: kim-garden}
