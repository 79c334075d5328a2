# What --runtime-bootstrapper-enabled needs in KCP.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kim-runtime-bootstrapper
  namespace: kcp-system
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kim-runtime-bootstrapper
  namespace: kcp-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kim-runtime-bootstrapper}
subjects:
  - {kind: ServiceAccount, name: kim, namespace: kcp-system}
