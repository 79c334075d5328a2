apiVersion: v1
kind: Namespace
metadata:
  name: mizar-system
  labels: {pod-security.kubernetes.io/enforce: privileged}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: central-operator, namespace: mizar-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: mizar-central-operator}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
  - {apiGroups: [mizar.com], resources: [vpcs], verbs: [get, list, watch, patch]}
  - {apiGroups: [mizar.com], resources: [subnets, droplets, bouncers, dividers], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [mizar.com], resources: [vpcs/status, subnets/status, droplets/status, dividers/status], verbs: [patch]}
  - {apiGroups: [mizar.com], resources: [endpoints], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: mizar-central-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mizar-central-operator}
subjects:
  - {kind: ServiceAccount, name: central-operator, namespace: mizar-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: central-operator, namespace: mizar-system}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: central-operator, namespace: mizar-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: central-operator}
subjects:
  - {kind: ServiceAccount, name: central-operator, namespace: mizar-system}
---
# Each tenant binds this in its own namespace. It cannot write a Vpc, which holds the VNI.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: mizar-tenant-operator}
rules:
  - {apiGroups: [mizar.com], resources: [vpcs, subnets, bouncers], verbs: [get, list, watch]}
  - {apiGroups: [mizar.com], resources: [endpoints], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [mizar.com], resources: [endpoints/status, bouncers/status], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: droplet-reader, namespace: mizar-system}
rules:
  - {apiGroups: [mizar.com], resources: [droplets], verbs: [get, list, watch]}
