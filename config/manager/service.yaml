apiVersion: v1
kind: Service
metadata:
  name: kim-metrics
  namespace: kcp-system
  labels: {app.kubernetes.io/name: kim, app.kubernetes.io/component: metrics}
spec:
  selector: {app.kubernetes.io/name: kim}
  # A manager that cannot reach the garden is not ready, and its metrics are what says why.
  publishNotReadyAddresses: true
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
