{{- $on := false }}
{{- $port := 8082 }}
{{- range .Values.extraArgs }}
{{- if regexMatch "^--?registry-cache-config-controller-enabled(=|$)" . }}
{{- $on = regexMatch "enabled(=(?i:1|t|true))?$" . }}
{{- else if regexMatch "^--?registry-cache-listener-port=" . }}
{{- $port = regexFind "[0-9]+$" . | required (printf "extraArgs: %s does not end with a port" .) | atoi }}
{{- end }}
{{- end }}
{{- if and $on $port }}
{{- $documents := .Files.Get "sources/features/registry-cache/kcp.yaml" | splitList "\n---\n" }}
{{- $service := first $documents | fromYaml }}
{{- $policy := last $documents | fromYaml }}
{{- $_ := set (first $service.spec.ports) "targetPort" $port }}
{{- $_ := set (first (first $policy.spec.ingress).ports) "port" $port }}
{{ toYaml $service }}
---
{{ toYaml $policy }}
{{- end }}
