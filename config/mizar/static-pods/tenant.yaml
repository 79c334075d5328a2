# Beside each API server of a tenant partition.
apiVersion: v1
kind: Pod
metadata: {name: mizar-tenant, namespace: kube-system}
spec:
  hostNetwork: true
  priorityClassName: system-cluster-critical
  containers:
    - name: tenant
      image: kim-mizar:latest
      imagePullPolicy: IfNotPresent
      args:
        - tenant
        - --kubeconfig=/etc/mizar/own.kubeconfig
        - --mizar-kubeconfig=/etc/mizar/mizar.kubeconfig
        - --vpc=red
        - --cert-dir=/etc/mizar/tls
        - --webhook-cert-dir=/etc/mizar/serving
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
    - {name: files, hostPath: {path: /etc/mizar/tenant, type: Directory}}
