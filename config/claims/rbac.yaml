apiVersion: v1
kind: ServiceAccount
metadata:
  name: cluster-claims
  namespace: cluster-pools
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-claims
rules:
  - {apiGroups: [tekton.dev], resources: [pipelineruns], verbs: [get, list, watch]}
  - {apiGroups: [tekton.dev], resources: [pipelineruns/status], verbs: [patch]}
  - {apiGroups: [hive.openshift.io], resources: [clusterdeployments], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
  # Neither the tenants' namespaces nor those that Hive makes for its clusters are known beforehand.
  - {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-claims
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-claims}
subjects:
  - {kind: ServiceAccount, name: cluster-claims, namespace: cluster-pools}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cluster-claims
  namespace: cluster-pools
rules:
  - {apiGroups: [hive.openshift.io], resources: [clusterpools], verbs: [get, list, watch]}
  - {apiGroups: [hive.openshift.io], resources: [clusterclaims], verbs: [get, list, watch, create, delete]}
  - {apiGroups: [""], resources: [configmaps], verbs: [create, patch, delete]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [cluster-claims.kyma-project.io], verbs: [get, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-claims
  namespace: cluster-pools
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: cluster-claims}
subjects:
  - {kind: ServiceAccount, name: cluster-claims, namespace: cluster-pools}
