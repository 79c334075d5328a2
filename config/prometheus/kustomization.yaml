# Apart from ../default, since it needs the CRDs of the Prometheus Operator.
namespace: kcp-system
resources:
  - monitor.yaml
  - rules.yaml
configMapGenerator:
  - name: kim-dashboard
    files: [kim.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
