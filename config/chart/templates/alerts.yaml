{{- if .Values.monitoring }}
{{- /* An upgrade with --reuse-values lacks the values that are newer than the release. */}}
{{- $alerts := .Values.alerts | default dict }}
{{- $thresholds := $alerts.thresholds | default dict }}
{{- $outage := $alerts.outage | default dict }}
{{- $for := $alerts.for | default dict }}
{{- $object := .Files.Get "sources/prometheus/rules.yaml" | fromYaml }}
{{- $names := list }}

{{- range $rule := (first $object.spec.groups).rules }}
{{- if $rule.alert }}
{{- $names = append $names $rule.alert }}
{{- if hasKey $thresholds $rule.alert }}
{{- $_ := set $rule "expr" (regexReplaceAll `[0-9.]+(\s*)$` $rule.expr (printf "%s${1}" (get $thresholds $rule.alert | toJson))) }}
{{- end }}
{{- with get $for $rule.alert }}
{{- $_ := set $rule "for" . }}
{{- end }}
{{- with $alerts.runbookURL }}
{{- $url := printf "%s#%s" . (lower $rule.alert) }}
{{- $_ := set $rule.annotations "runbook" $url }}
{{- $_ := set $rule.annotations "runbook_url" $url }}
{{- end }}
{{- $_ := set $rule "labels" (merge $rule.labels ($alerts.labels | default dict)) }}
{{- else if hasSuffix "_outage" $rule.record }}
{{- with $outage.clusters }}
{{- $_ := set $rule "expr" (replace ">= 3" (printf ">= %s" (toJson .)) $rule.expr) }}
{{- end }}
{{- with $outage.share }}
{{- $_ := set $rule "expr" (replace "* 0.5" (printf "* %s" (toJson .)) $rule.expr) }}
{{- end }}
{{- end }}
{{- end }}

{{- range $name, $_ := $for }}
{{- if not (has $name $names) }}
{{- fail (printf "alerts.for: there is no alert %s; there are %s" $name (join ", " $names)) }}
{{- end }}
{{- end }}
{{- $_ := set $object.metadata "labels" (merge $object.metadata.labels (.Values.monitoringLabels | default dict)) }}
{{ toYaml $object }}
{{- end }}
