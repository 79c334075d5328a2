# What goes in each partition that has an aggregator: the account with which it records the resource partitions in use.
apiVersion: v1
kind: ServiceAccount
metadata: {name: aggregator, namespace: mizar-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: aggregator, namespace: mizar-system}
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [mizar-resource-partitions], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: aggregator, namespace: mizar-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: aggregator}
subjects:
  - {kind: ServiceAccount, name: aggregator, namespace: mizar-system}
