# What the operator needs in the garden. Replace garden-kyma by your project's namespace. A project's admin can apply this.
# The operator also reads Seeds and CloudProfiles, which Gardener allows every authenticated user.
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
  # The versions on offer for a Shoot that somebody has moved to one.
  - apiGroups: [core.gardener.cloud]
    resources: [namespacedcloudprofiles]
    verbs: [list, watch]
  # The Shoots' authentication ConfigMaps. When spec.resources changes, Gardener demands "get" on the ConfigMaps listed there.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, update, delete]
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
