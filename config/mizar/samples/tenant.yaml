# The tenant red, as it goes in the Mizar partition.
apiVersion: v1
kind: Namespace
metadata: {name: red}
---
# It gets the subnet red-default, which is 10.0.0.0/20.
apiVersion: mizar.com/v1
kind: Vpc
metadata: {name: red, namespace: red}
spec:
  ip: 10.0.0.0
  prefix: 16
---
apiVersion: mizar.com/v1
kind: Subnet
metadata: {name: database, namespace: red}
spec:
  vpc: red
  ip: 10.0.16.0
  prefix: 24
  bouncers: 2
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: tenant-operator, namespace: red}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: tenant-operator, namespace: red}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mizar-tenant-operator}
subjects:
  - {kind: ServiceAccount, name: tenant-operator, namespace: red}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: red-droplet-reader, namespace: mizar-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: droplet-reader}
subjects:
  - {kind: ServiceAccount, name: tenant-operator, namespace: red}
