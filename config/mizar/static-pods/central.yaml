# Beside each API server of the Mizar partition.
apiVersion: v1
kind: Pod
metadata: {name: mizar-central, namespace: kube-system}
spec:
  hostNetwork: true
  priorityClassName: system-cluster-critical
  containers:
    - name: central
      image: kim-mizar:latest
      imagePullPolicy: IfNotPresent
      args:
        - central
        - --kubeconfig=/etc/mizar/aggregator.kubeconfig
        - --cert-dir=/etc/mizar/tls
        - --leader-elect
      livenessProbe:
        httpGet: {host: 127.0.0.1, port: 9656, path: /healthz}
      readinessProbe:
        httpGet: {host: 127.0.0.1, port: 9656, path: /readyz}
      resources:
        requests: {cpu: 100m, memory: 128Mi}
      securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumeMounts:
        - {name: files, mountPath: /etc/mizar, readOnly: true}
  volumes:
    - {name: files, hostPath: {path: /etc/mizar/central, type: Directory}}
