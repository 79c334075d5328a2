{{- if .Values.monitoring }}
{{- $monitor := .Files.Get "sources/prometheus/monitor.yaml" | fromYaml }}
{{- $endpoint := first $monitor.spec.endpoints }}
{{- if not .Values.metrics.secure }}
{{- $_ := set $monitor.spec "endpoints" (list (omit $endpoint "scheme" "bearerTokenFile" "tlsConfig")) }}
{{- else if .Values.metrics.certificateSecret }}
{{- $ca := dict "secret" (dict "name" .Values.metrics.certificateSecret "key" "ca.crt") }}
{{- $_ := set $endpoint "tlsConfig" (dict "serverName" "kim-metrics.kcp-system.svc" "ca" $ca) }}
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
