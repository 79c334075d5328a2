{{/* The data of the ConfigMap kim-config. */}}
{{- define "kim.configuration" -}}
{{- $files := dict "converter_config.json" (required "the value config is required: pass --set-file config=FILE" .Values.config) -}}
{{- $_ := merge $files (dict "audit-tenants.yaml" .Values.auditTenants "maintenance-windows.yaml" .Values.maintenanceWindows) -}}
{{- range $name, $content := $files }}
{{- if and $content (kindIs "string" $content) }}
{{- if contains "\x00" $content }}
{{- fail (printf "%s is not in UTF-8, which is all that Helm can carry" $name) }}
{{- else if not (regexMatch "[:{#]" $content) }}
{{- fail (printf "%s would hold only %q; for a file, use --set-file" $name $content) }}
{{- end }}
{{- end }}
{{- if $content }}
{{ $name }}: {{ kindIs "string" $content | ternary $content (toYaml $content) | toJson }}
{{- end }}
{{- end }}
{{- end -}}
