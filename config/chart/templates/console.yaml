{{- /* After 'helm upgrade --reuse-values' from a release without the console, only the values that were set are there. */ -}}
{{- $console := .Values.console | default dict }}
{{- if $console.enabled }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kim-console
  namespace: kcp-system
---
# It needs no other right: KCP reviews each visitor's token as that visitor.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kim-console
  namespace: kcp-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kim-viewer}
subjects:
  - {kind: ServiceAccount, name: kim-console, namespace: kcp-system}
---
apiVersion: v1
kind: Service
metadata:
  name: kim-console
  namespace: kcp-system
  labels: {app.kubernetes.io/name: kim-console}
spec:
  selector: {app.kubernetes.io/name: kim-console}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kim-console
  namespace: kcp-system
  labels: {app.kubernetes.io/name: kim-console}
spec:
  replicas: {{ dig "replicas" 1 $console | int }}
  selector:
    matchLabels: {app.kubernetes.io/name: kim-console}
  template:
    metadata:
      labels: {{ merge (dict "app.kubernetes.io/name" "kim-console") ($console.podLabels | default dict) | toJson }}
      annotations: {{ $console.podAnnotations | default dict | toJson }}
    spec:
      serviceAccountName: kim-console
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with get $.Values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      containers:
        - name: console
          image: {{ toJson .Values.image }}
          imagePullPolicy: IfNotPresent
          command: [/kimctl]
          args:
            - console
            - --shared
            - --listen=:8443
            {{- /* The kubelet would expand $(NAME) in an argument, and takes $$ for one $. */}}
            - {{ print "--title=" ($console.title | default "KCP") | replace "$" "$$" | toJson }}
            {{- with $console.gardenerDashboardURL }}
            - {{ print "--gardener-dashboard-url=" . | replace "$" "$$" | toJson }}
            {{- end }}
            {{- if $console.certificateSecret }}
            - --cert-path=/certificate
            {{- end }}
          ports:
            - {name: https, containerPort: 8443}
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
          resources: {{ $console.resources | default dict | toJson }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          {{- with $console.certificateSecret }}
          volumeMounts:
            - {name: certificate, mountPath: /certificate, readOnly: true}
      volumes:
        - name: certificate
          secret: {secretName: {{ toJson . }}}
          {{- end }}
{{- end }}
