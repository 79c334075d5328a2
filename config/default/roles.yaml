# Roles for people; bind them as you see fit. None can read Secrets, which hold the clusters' admin kubeconfigs.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kim-viewer
  namespace: kcp-system
rules:
  - apiGroups: [infrastructuremanager.kyma-project.io]
    resources: [runtimes, gardenerclusters, runtimerollouts, rolloutcalendars]
    verbs: [get, list, watch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [get, list, watch]
  # A preview of a Runtime with a dedicated audit log.
  - apiGroups: [auditlogmanager.kyma-project.io]
    resources: [auditlogs]
    verbs: [list]
  # Where kimctl finds the configuration of an operator that publishes none.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [kim]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kim-config, acl-ip-list, gardener-seeds-cache, kim-deletions, kim-inventory, kim-running-configuration]
    verbs: [get]
  # The console follows these three, each by its name.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kim-deletions, kim-inventory, kim-running-configuration]
    verbs: [list, watch]
---
# Bind it beside kim-viewer. Deleting a Runtime deletes a customer's cluster, so that is left to KEB.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kim-editor
  namespace: kcp-system
rules:
  - apiGroups: [infrastructuremanager.kyma-project.io]
    resources: [runtimes, gardenerclusters]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [infrastructuremanager.kyma-project.io]
    resources: [runtimerollouts, rolloutcalendars]
    verbs: [get, list, watch, create, update, patch, delete]
---
# Bind it beside both, for those who may rescue and recover Runtimes, and release the deletion brake.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kim-rescuer
  namespace: kcp-system
rules:
  - apiGroups: [infrastructuremanager.kyma-project.io]
    resources: [runtimes]
    verbs: [create]
  # A Kyma that has gone shows that KEB has begun the deletion.
  - apiGroups: [operator.kyma-project.io]
    resources: [kymas]
    verbs: [list]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kim-deletions]
    verbs: [patch]
