{{- /* They are templates, since Helm never upgrades what is in a folder "crds". */ -}}
{{- if .Values.crds }}
{{- range $path, $_ := .Files.Glob "sources/crds/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $_ := set $crd.metadata.annotations "helm.sh/resource-policy" "keep" }}
{{- $_ := set $crd.metadata.annotations "argocd.argoproj.io/sync-options" "Prune=false,Delete=false,ServerSideApply=true" }}
---
{{ toYaml $crd }}
{{- end }}
{{- end }}
