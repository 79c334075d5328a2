# What goes in each resource partition: the account with which the aggregators read its Nodes.
apiVersion: v1
kind: Namespace
metadata: {name: mizar-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: aggregator, namespace: mizar-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: mizar-aggregator}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: mizar-aggregator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mizar-aggregator}
subjects:
  - {kind: ServiceAccount, name: aggregator, namespace: mizar-system}
