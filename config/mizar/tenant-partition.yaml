# What goes in each tenant partition. 'mizar create-tenant' applies it, and fills in each caBundle.
apiVersion: v1
kind: Namespace
metadata: {name: mizar-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: tenant-operator, namespace: mizar-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: mizar-tenant-operator}
rules:
  - {apiGroups: [""], resources: [pods, services], verbs: [get, list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [get, list, watch]}
  - {apiGroups: [networking.k8s.io], resources: [servicecidrs], verbs: [list]}
  - {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: mizar-tenant-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mizar-tenant-operator}
subjects:
  - {kind: ServiceAccount, name: tenant-operator, namespace: mizar-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: tenant-operator, namespace: mizar-system}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [get, create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: tenant-operator, namespace: mizar-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant-operator}
subjects:
  - {kind: ServiceAccount, name: tenant-operator, namespace: mizar-system}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mizar}
webhooks:
  - name: pods.mizar.com
    clientConfig:
      # The operator is a static pod beside each API server.
      url: https://127.0.0.1:9657/pods
      caBundle: ""
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    matchConditions:
      # The mirrors of the static pods are on the host's network.
      - name: not-from-a-kubelet
        expression: "!has(request.userInfo.groups) || !('system:nodes' in request.userInfo.groups)"
      # Other updates go on while the operator is down.
      - name: new-or-with-other-network-or-probes
        expression: >-
          oldObject == null || ['mizar.com/vpc', 'mizar.com/subnet'].exists(key,
          object.metadata.?annotations[?key].orValue('') != oldObject.metadata.?annotations[?key].orValue('')) ||
          (object.spec.containers + object.spec.?initContainers.orValue([])).map(c, [c.?startupProbe, c.?livenessProbe, c.?readinessProbe, c.?lifecycle]) !=
          (oldObject.spec.containers + oldObject.spec.?initContainers.orValue([])).map(c, [c.?startupProbe, c.?livenessProbe, c.?readinessProbe, c.?lifecycle])
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    admissionReviewVersions: [v1]
---
# These see an object after all mutating webhooks. No deletion and no change of a finalizer depends on the operator.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: mizar}
webhooks:
  - name: pods.mizar.com
    clientConfig:
      url: https://127.0.0.1:9657/validate/pods
      caBundle: ""
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods, pods/ephemeralcontainers], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    matchConditions:
      - name: not-from-a-kubelet
        expression: "!has(request.userInfo.groups) || !('system:nodes' in request.userInfo.groups)"
      - name: new-or-with-other-network-or-containers
        expression: >-
          oldObject == null || object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers ||
          ['mizar.com/vpc', 'mizar.com/subnet', 'kubernetes.io/ingress-bandwidth', 'kubernetes.io/egress-bandwidth'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
  # This one only warns.
  - name: templates.mizar.com
    clientConfig:
      url: https://127.0.0.1:9657/validate/templates
      caBundle: ""
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments, statefulsets, daemonsets], operations: [CREATE, UPDATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    matchConditions:
      - name: new-or-with-other-spec
        expression: oldObject == null || object.spec != oldObject.spec
    failurePolicy: Ignore
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: volumes.mizar.com
    clientConfig:
      url: https://127.0.0.1:9657/validate/volumes
      caBundle: ""
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [persistentvolumes], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    matchConditions:
      - name: on-a-node
        expression: has(object.spec.hostPath) || has(object.spec.local)
      - name: new-or-with-other-spec
        expression: oldObject == null || object.spec != oldObject.spec
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: services.mizar.com
    clientConfig:
      url: https://127.0.0.1:9657/validate/services
      caBundle: ""
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [services], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    matchConditions:
      # The API server must be able to create the Service kubernetes, and its ServiceCIDR, before the operator runs.
      - name: not-from-the-api-server
        expression: request.userInfo.username != 'system:apiserver'
      - name: new-or-with-other-spec-or-topology
        expression: >-
          oldObject == null || object.spec != oldObject.spec ||
          ['service.kubernetes.io/topology-mode', 'service.kubernetes.io/topology-aware-hints'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: servicecidrs.mizar.com
    clientConfig:
      url: https://127.0.0.1:9657/validate/servicecidrs
      caBundle: ""
    rules:
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [servicecidrs], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    matchConditions:
      - name: not-from-the-api-server
        expression: request.userInfo.username != 'system:apiserver'
      - name: new-or-with-other-spec
        expression: oldObject == null || object.spec != oldObject.spec
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
  - name: networkpolicies.mizar.com
    clientConfig:
      url: https://127.0.0.1:9657/validate/networkpolicies
      caBundle: ""
    rules:
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [networkpolicies], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    matchConditions:
      - name: new-or-with-other-spec
        expression: oldObject == null || object.spec != oldObject.spec
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
  # This one only warns.
  - name: ingresses.mizar.com
    clientConfig:
      url: https://127.0.0.1:9657/validate/ingresses
      caBundle: ""
    rules:
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [CREATE, UPDATE]}
    namespaceSelector: {}
    matchConditions:
      - name: new-or-with-other-spec
        expression: oldObject == null || object.spec != oldObject.spec
    failurePolicy: Ignore
    sideEffects: None
    admissionReviewVersions: [v1]
