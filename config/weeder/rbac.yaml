apiVersion: v1
kind: ServiceAccount
metadata:
  name: weeder
  namespace: garden
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: weeder
rules:
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch, delete]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: weeder
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: weeder}
subjects:
  - {kind: ServiceAccount, name: weeder, namespace: garden}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: weeder
  namespace: garden
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [weeder.kyma-project.io, dwd-weeder-leader-election], verbs: [get, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: weeder
  namespace: garden
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: weeder}
subjects:
  - {kind: ServiceAccount, name: weeder, namespace: garden}
