# Optional. With these, KCP's API server itself refuses to delete a protected Runtime, the CRDs or the namespace.
# To uninstall those on purpose, delete this file's objects first.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kim-protected-runtimes
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructuremanager.kyma-project.io]
        apiVersions: ["*"]
        resources: [runtimes]
        operations: [DELETE]
  validations:
    - expression: oldObject.metadata.?annotations[?'operator.kyma-project.io/deletion-protection'].orValue('false') == 'false'
      message: the Runtime has the annotation operator.kyma-project.io/deletion-protection; remove that first
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kim-protected-runtimes
spec:
  policyName: kim-protected-runtimes
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kim-crds
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apiextensions.k8s.io]
        apiVersions: ["*"]
        resources: [customresourcedefinitions]
        operations: [DELETE]
      - apiGroups: [""]
        apiVersions: ["*"]
        resources: [namespaces]
        resourceNames: [kcp-system]
        operations: [DELETE]
  validations:
    - expression: request.resource.resource != 'namespaces' && oldObject.spec.group != 'infrastructuremanager.kyma-project.io'
      message: deleting this deletes the fleet's objects; delete the ValidatingAdmissionPolicyBinding kim-crds first
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kim-crds
spec:
  policyName: kim-crds
  validationActions: [Deny]
