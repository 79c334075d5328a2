# What the listener of --registry-cache-config-controller-enabled needs in KCP. Point the gateway at this Service.
apiVersion: v1
kind: Service
metadata:
  name: kim-registry-cache
  namespace: kcp-system
  labels: {app.kubernetes.io/name: kim, app.kubernetes.io/component: registry-cache}
spec:
  selector: {app.kubernetes.io/name: kim}
  ports:
    - {name: http, port: 8082, targetPort: 8082}
---
# The listener cannot verify who speaks, so only the gateway may reach it, and the standby that passes events on.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kim-registry-cache
  namespace: kcp-system
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: kim}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: kim}
        - namespaceSelector:
            matchLabels: {registry-cache-events: enabled}
      ports:
        - {port: 8082}
