# What goes in each tenant partition. Fill in the webhook's caBundle.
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
    matchConditions:
      # The mirrors of the static pods are on the host's network.
      - name: not-from-a-kubelet
        expression: "!has(request.userInfo.groups) || !('system:nodes' in request.userInfo.groups)"
      # Other updates go on while the operator is down.
      - name: new-or-with-other-network
        expression: >-
          oldObject == null || ['mizar.com/vpc', 'mizar.com/subnet'].exists(key,
          object.metadata.?annotations[?key].orValue('') != oldObject.metadata.?annotations[?key].orValue(''))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    admissionReviewVersions: [v1]
