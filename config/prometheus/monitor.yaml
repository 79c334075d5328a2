apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kim
  namespace: kcp-system
  labels: {app.kubernetes.io/name: kim}
spec:
  # Gives job="kim", which the rules and the dashboard select by.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: kim, app.kubernetes.io/component: metrics}
  endpoints:
    - port: metrics
      interval: 30s
      # Prometheus's service account needs the ClusterRole kim-metrics-reader. The default certificate is self-signed.
      scheme: https
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      tlsConfig: {insecureSkipVerify: true}
