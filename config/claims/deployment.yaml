apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-claims
  namespace: cluster-pools
  labels: {app.kubernetes.io/name: cluster-claims}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: cluster-claims}
  template:
    metadata:
      labels: {app.kubernetes.io/name: cluster-claims}
    spec:
      serviceAccountName: cluster-claims
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: claims
          image: kim-claims:latest
          imagePullPolicy: IfNotPresent
          args:
            - --pool-namespace=$(NAMESPACE)
            - --leader-elect
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
          resources:
            requests: {cpu: 20m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
