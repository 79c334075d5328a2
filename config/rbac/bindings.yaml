apiVersion: v1
kind: ServiceAccount
metadata:
  name: kim
  namespace: kcp-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kim
  namespace: kcp-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kim}
subjects:
  - {kind: ServiceAccount, name: kim, namespace: kcp-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kim
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kim}
subjects:
  - {kind: ServiceAccount, name: kim, namespace: kcp-system}
