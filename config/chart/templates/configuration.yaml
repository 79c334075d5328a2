{{- if ne .Release.Namespace "kcp-system" }}
{{- fail "the operator serves the namespace kcp-system: pass --namespace kcp-system" }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: kim-config
  namespace: kcp-system
data:
  {{- include "kim.configuration" . | indent 2 }}
