# Beside each API server of the Mizar partition, and of each tenant partition.
apiVersion: v1
kind: Pod
metadata: {name: mizar-aggregator, namespace: kube-system}
spec:
  hostNetwork: true
  priorityClassName: system-cluster-critical
  containers:
    - name: aggregator
      image: kim-mizar:latest
      imagePullPolicy: IfNotPresent
      args:
        - aggregator
        - --kubeconfig=/etc/mizar/own.kubeconfig
        - --resource-partition=rp1=/etc/mizar/rp1.kubeconfig
        - --resource-partition=rp2=/etc/mizar/rp2.kubeconfig
        - --cert-dir=/etc/mizar/serving
      livenessProbe:
        httpGet: {host: 127.0.0.1, port: 9654, path: /healthz}
      readinessProbe:
        httpGet: {host: 127.0.0.1, port: 9654, path: /readyz}
      resources:
        requests: {cpu: 100m, memory: 256Mi}
      securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumeMounts:
        - {name: files, mountPath: /etc/mizar, readOnly: true}
  volumes:
    - {name: files, hostPath: {path: /etc/mizar/aggregator, type: Directory}}
