{{- if .Values.monitoring }}
{{- $monitor := .Files.Get "sources/prometheus/monitor.yaml" | fromYaml }}
{{- $endpoint := first $monitor.spec.endpoints }}
{{- if not .Values.metrics.secure }}
{{- $_ := set $monitor.spec "endpoints" (list (omit $endpoint "scheme" "bearerTokenFile" "tlsConfig")) }}
{{- else if .Values.metrics.certificateSecret }}
{{- $ca := dict "secret" (dict "name" .Values.metrics.certificateSecret "key" "ca.crt") }}
{{- $_ := set $endpoint "tlsConfig" (dict "serverName" "kim-metrics.kcp-system.svc" "ca" $ca) }}
{{- end }}
{{- $labels := .Values.monitoringLabels | default dict }}
{{- $_ := set $monitor.metadata "labels" (merge $monitor.metadata.labels $labels) }}
{{ toYaml $monitor }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kim-dashboard
  namespace: kcp-system
  labels: {{ merge (dict) $labels (dict "grafana_dashboard" "1") | toJson }}
data:
  kim.json: {{ .Files.Get "sources/prometheus/dashboard.json" | toJson }}
{{- end }}
