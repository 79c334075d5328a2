{{- if .Values.monitoring }}
{{- $monitor := .Files.Get "sources/prometheus/monitor.yaml" | fromYaml }}
{{- if .Values.metrics.secure }}
{{- $tls := dict "insecureSkipVerify" true }}
{{- with .Values.metrics.certificateSecret }}
{{- $tls = dict "serverName" "kim-metrics.kcp-system.svc" "ca" (dict "secret" (dict "name" . "key" "ca.crt")) }}
{{- end }}
{{- $_ := merge (first $monitor.spec.endpoints) (dict "scheme" "https" "bearerTokenFile" "/var/run/secrets/kubernetes.io/serviceaccount/token" "tlsConfig" $tls) }}
{{- end }}
{{ toYaml $monitor }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kim-dashboard
  namespace: kcp-system
  labels: {grafana_dashboard: "1"}
data:
  kim.json: {{ .Files.Get "sources/prometheus/dashboard.json" | toJson }}
{{- end }}
