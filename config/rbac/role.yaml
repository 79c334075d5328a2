---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kim
rules:
- apiGroups:
  - ""
  resourceNames:
  - kcp-system
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - gardenerclusters.infrastructuremanager.kyma-project.io
  - runtimes.infrastructuremanager.kyma-project.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kim
  namespace: kcp-system
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - create
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - gardener-seeds-cache
  resources:
  - configmaps
  verbs:
  - patch
- apiGroups:
  - ""
  resourceNames:
  - kim-deletions
  resources:
  - configmaps
  verbs:
  - get
  - patch
- apiGroups:
  - ""
  resourceNames:
  - kim-inventory
  resources:
  - configmaps
  verbs:
  - patch
- apiGroups:
  - ""
  resourceNames:
  - kim-registry-cache-listener
  resources:
  - configmaps
  verbs:
  - patch
- apiGroups:
  - ""
  resourceNames:
  - kim-running-configuration
  resources:
  - configmaps
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - f1c68560.kyma-project.io
  resources:
  - leases
  verbs:
  - get
  - update
- apiGroups:
  - infrastructuremanager.kyma-project.io
  resources:
  - gardenerclusters
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - infrastructuremanager.kyma-project.io
  resources:
  - gardenerclusters/status
  - runtimerollouts/status
  - runtimes/status
  verbs:
  - patch
- apiGroups:
  - infrastructuremanager.kyma-project.io
  resources:
  - rolloutcalendars
  verbs:
  - list
  - watch
- apiGroups:
  - infrastructuremanager.kyma-project.io
  resources:
  - runtimerollouts
  verbs:
  - list
  - patch
  - watch
- apiGroups:
  - infrastructuremanager.kyma-project.io
  resources:
  - runtimes
  verbs:
  - get
  - list
  - patch
  - watch
