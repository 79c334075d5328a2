# What --dedicated-audit-logging-enabled needs in KCP.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kim-dedicated-audit-logging
  namespace: kcp-system
rules:
  - apiGroups: [auditlogmanager.kyma-project.io]
    resources: [auditlogs]
    verbs: [list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kim-dedicated-audit-logging
  namespace: kcp-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kim-dedicated-audit-logging}
subjects:
  - {kind: ServiceAccount, name: kim, namespace: kcp-system}
