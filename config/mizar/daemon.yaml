apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: daemon
  namespace: mizar-system
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: mizar-daemon}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mizar-daemon}
    spec:
      hostNetwork: true
      # Some container runtimes name a sandbox's network namespace by a path under /proc.
      hostPID: true
      automountServiceAccountToken: false
      priorityClassName: system-node-critical
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{operator: Exists}]
      securityContext: {runAsUser: 0, runAsGroup: 0}
      initContainers:
        - name: install-cni
          image: kim-mizar:latest
          imagePullPolicy: IfNotPresent
          args: [install-cni]
          volumeMounts:
            - {name: cni-bin, mountPath: /opt/cni/bin}
            - {name: cni-conf, mountPath: /etc/cni/net.d}
      containers:
        - name: daemon
          image: kim-mizar:latest
          imagePullPolicy: IfNotPresent
          args:
            - daemon
            - --node-name=$(NODE_NAME)
            - --node-ip=$(NODE_IP)
            - --cert-dir=/etc/mizar/tls
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: NODE_IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}
          livenessProbe:
            httpGet: {host: 127.0.0.1, port: 9651, path: /healthz}
          readinessProbe:
            httpGet: {host: 127.0.0.1, port: 9651, path: /readyz}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext: {privileged: true, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: tls, mountPath: /etc/mizar/tls, readOnly: true}
            - {name: bpf, mountPath: /sys/fs/bpf}
            - {name: state, mountPath: /var/lib/mizar}
            - {name: socket, mountPath: /run/mizar}
            - {name: netns, mountPath: /var/run/netns, mountPropagation: HostToContainer}
      volumes:
        - {name: tls, secret: {secretName: daemon-tls}}
        - {name: bpf, hostPath: {path: /sys/fs/bpf, type: Directory}}
        - {name: state, hostPath: {path: /var/lib/mizar, type: DirectoryOrCreate}}
        - {name: socket, hostPath: {path: /run/mizar, type: DirectoryOrCreate}}
        - {name: netns, hostPath: {path: /var/run/netns, type: DirectoryOrCreate}}
        - {name: cni-bin, hostPath: {path: /opt/cni/bin, type: DirectoryOrCreate}}
        - {name: cni-conf, hostPath: {path: /etc/cni/net.d, type: DirectoryOrCreate}}
