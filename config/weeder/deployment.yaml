apiVersion: apps/v1
kind: Deployment
metadata:
  name: weeder
  namespace: garden
  labels: {app.kubernetes.io/name: weeder}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: weeder}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: weeder
        # The namespace garden denies all traffic that a pod's labels do not ask for.
        networking.gardener.cloud/to-dns: allowed
        networking.gardener.cloud/to-runtime-apiserver: allowed
    spec:
      serviceAccountName: weeder
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: weeder
          image: kim-weeder:latest
          imagePullPolicy: IfNotPresent
          args:
            - --config-file=/etc/weeder/config.yaml
            - --enable-leader-election
            - --leader-election-namespace=$(NAMESPACE)
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          ports:
            - {name: metrics, containerPort: 9643}
            - {name: probes, containerPort: 9644}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
          resources:
            requests: {cpu: 20m, memory: 100Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/weeder, readOnly: true}
      volumes:
        - name: config
          configMap: {name: weeder}
