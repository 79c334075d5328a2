apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kim
  namespace: kcp-system
spec:
  maxUnavailable: 1
  # Otherwise an outage of the garden would block every node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: kim}
---
# Egress stays open: the manager talks to the garden and to every customer's API server.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kim
  namespace: kcp-system
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: kim}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {metrics: enabled}
      ports:
        - {port: metrics}
