{{- $deployment := .Files.Get "sources/manager/manager.yaml" | fromYaml }}
{{- $template := $deployment.spec.template }}
{{- $pod := $template.spec }}
{{- $manager := first $pod.containers }}
{{- $args := list (printf "--max-deletions-per-hour=%d" (int .Values.maxDeletionsPerHour)) }}
{{- range .Values.extraArgs }}
{{- if regexMatch "^--?(metrics-|health-probe-|converter-config-filepath|gardener-kubeconfig-path)" . }}
{{- fail (printf "extraArgs: the chart sets %s itself, since its other objects depend on it; see the values metrics, config and gardenSecret" .) }}
{{- end }}
{{- end }}

{{- if .Values.metrics.secure }}
{{- with .Values.metrics.certificateSecret }}
{{- $args = append $args "--metrics-cert-path=/metrics-certificate" }}
{{- $_ := set $manager "volumeMounts" (append $manager.volumeMounts (dict "name" "metrics-certificate" "mountPath" "/metrics-certificate" "readOnly" true)) }}
{{- $_ := set $pod "volumes" (append $pod.volumes (dict "name" "metrics-certificate" "secret" (dict "secretName" .))) }}
{{- end }}
{{- else if .Values.metrics.certificateSecret }}
{{- fail "metrics.certificateSecret needs metrics.secure" }}
{{- else }}
{{- $args = append $args "--metrics-secure=false" }}
{{- end }}

{{- range $pod.volumes }}
{{- if eq .name "garden" }}
{{- $_ := set .secret "secretName" $.Values.gardenSecret }}
{{- end }}
{{- end }}
{{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $.Values $key }}
{{- $_ := set $pod $key . }}
{{- end }}
{{- end }}

{{- $_ := set $deployment.spec "replicas" .Values.replicas }}
{{- $_ := set $manager "image" .Values.image }}
{{- $_ := set $manager "args" (concat $args (.Values.extraArgs | default list)) }}
{{- $_ := set $manager "resources" (.Values.resources | default dict) }}
{{- with .Values.goMemoryLimit }}
{{- $_ := set $manager "env" (append $manager.env (dict "name" "GOMEMLIMIT" "value" .)) }}
{{- end }}
{{- /* The manager reads its configuration at start, so a new one has to replace the pods. */}}
{{- $checksum := dict "checksum/config" (include "kim.configuration" . | sha256sum) }}
{{- $_ := set $template.metadata "annotations" (merge $checksum (.Values.podAnnotations | default dict)) }}
{{- $_ := set $template.metadata "labels" (merge $template.metadata.labels (.Values.podLabels | default dict)) }}
{{ toYaml $deployment }}
