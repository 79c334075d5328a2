{{- /* The folder "sources" links to the manifests beside the chart, so each has one source. */ -}}
{{- $paths := list "rbac/role.yaml" "rbac/bindings.yaml" "default/roles.yaml" "manager/service.yaml" "manager/policies.yaml" }}
{{- if .Values.metrics.secure }}
{{- $paths = append $paths "features/secure-metrics/kcp.yaml" }}
{{- end }}
{{- if .Values.deletionPolicy }}
{{- $paths = append $paths "policies/deletion.yaml" }}
{{- end }}
{{- $features := dict
  "^--?dedicated-audit-logging-enabled(=(?i:1|t|true))?$" "dedicated-audit-logging/kcp.yaml"
  "^--?runtime-bootstrapper-enabled(=(?i:1|t|true))?$" "runtime-bootstrapper/kcp.yaml"
  "^--?runtime-bootstrapper-kcp-cluster-trust-bundle=." "runtime-bootstrapper/kcp-trust-bundle.yaml" }}
{{- range $flag, $path := $features }}
{{- range $.Values.extraArgs }}
{{- if regexMatch $flag . }}
{{- $paths = append $paths (print "features/" $path) }}
{{- end }}
{{- end }}
{{- end }}
{{- range uniq $paths }}
---
{{ $.Files.Get (print "sources/" .) | required (print "the chart lacks sources/" .) | trimPrefix "---\n" }}
{{- end }}
