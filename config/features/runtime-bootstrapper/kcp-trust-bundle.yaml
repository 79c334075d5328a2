# What --runtime-bootstrapper-kcp-cluster-trust-bundle needs in KCP.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kim-trust-bundle
rules:
  - apiGroups: [certificates.k8s.io]
    resources: [clustertrustbundles]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kim-trust-bundle
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kim-trust-bundle}
subjects:
  - {kind: ServiceAccount, name: kim, namespace: kcp-system}
