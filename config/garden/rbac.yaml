# What the operator needs in the garden. Replace garden-kyma by your project's namespace.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kim
  namespace: garden-kyma
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kim
  namespace: garden-kyma
rules:
  - apiGroups: [core.gardener.cloud]
    resources: [shoots]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [core.gardener.cloud]
    resources: [shoots/adminkubeconfig]
    verbs: [create]
  # The Shoots' authentication ConfigMaps.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch, create, update, delete]
  # Gardener lets a Shoot refer only to Secrets that its author may read, such as the audit log's.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
  # Likewise, a Shoot may change its CredentialsBinding only if its author may read the old and the new credentials.
  - apiGroups: [security.gardener.cloud]
    resources: [workloadidentities]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kim
  namespace: garden-kyma
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kim}
subjects:
  - {kind: ServiceAccount, name: kim, namespace: garden-kyma}
---
# Most gardens grant this to every user already.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kim
rules:
  - apiGroups: [core.gardener.cloud]
    resources: [seeds, cloudprofiles]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kim
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kim}
subjects:
  - {kind: ServiceAccount, name: kim, namespace: garden-kyma}
