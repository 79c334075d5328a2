# What --registry-cache-config-controller-enabled needs in the garden. Replace garden-kyma by your project's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kim-registry-cache
  namespace: garden-kyma
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kim-registry-cache
  namespace: garden-kyma
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kim-registry-cache}
subjects:
  - {kind: ServiceAccount, name: kim, namespace: garden-kyma}
