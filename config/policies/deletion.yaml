# With these, KCP's API server itself refuses to delete a protected Runtime, its Kyma, the CRDs or the namespace,
# and to take the finalizer from a held Runtime. To uninstall the CRDs on purpose, delete this file's objects first.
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
  name: kim-held-runtimes
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructuremanager.kyma-project.io]
        apiVersions: ["*"]
        resources: [runtimes]
        operations: [UPDATE]
  matchConditions:
    - name: takes-the-finalizer-from-a-deleted-runtime
      expression: >-
        has(oldObject.metadata.deletionTimestamp) &&
        'runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook' in oldObject.metadata.?finalizers.orValue([]) &&
        !('runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook' in object.metadata.?finalizers.orValue([]))
  variables:
    - name: held
      expression: >-
        oldObject.metadata.?annotations[?'operator.kyma-project.io/deletion-protection'].orValue('false') != 'false' ||
        oldObject.?status.?deletion.?protected.orValue(false) ||
        oldObject.?status.?conditions.orValue([]).exists(c, c.type == 'Deprovisioned' &&
        c.reason in ['DeletionProtected', 'DeletionHeld', 'DeletionUnconfirmed', 'DeletionDelayed'])
    - name: rescue
      expression: object.metadata.?annotations[?'operator.kyma-project.io/let-go'].orValue('') == oldObject.metadata.uid
    # This operator and the old one, whatever their service accounts are called.
    - name: operator
      expression: >-
        request.userInfo.username.startsWith('system:serviceaccount:kcp-system:') &&
        ['patch', 'update'].exists(verb, authorizer.group('infrastructuremanager.kyma-project.io').resource('runtimes').subresource('status').namespace(request.namespace).check(verb).allowed())
  validations:
    - expression: "!variables.held || variables.rescue || variables.operator"
      message: the Runtime's deletion is held, and without the finalizer KEB would free a cloud account in which a cluster runs; use 'kimctl rescue' or 'kimctl deletions'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kim-held-runtimes
spec:
  policyName: kim-held-runtimes
  validationActions: [Deny]
---
# KEB deletes the Kyma before the Runtime, on which all modules are uninstalled. Each Runtime is a parameter
# of this policy, so it is right also while no operator runs.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: kim-protected-kymas
spec:
  # Without the Runtime CRD there is nothing to protect.
  failurePolicy: Ignore
  paramKind: {apiVersion: infrastructuremanager.kyma-project.io/v1, kind: Runtime}
  matchConstraints:
    resourceRules:
      - apiGroups: [operator.kyma-project.io]
        apiVersions: ["*"]
        resources: [kymas]
        operations: [DELETE]
  validations:
    - expression: >-
        params == null ||
        params.metadata.?labels[?'operator.kyma-project.io/kyma-name'].orValue('') != oldObject.metadata.name ||
        params.metadata.?annotations[?'operator.kyma-project.io/deletion-protection'].orValue(
        has(params.metadata.deletionTimestamp) && params.?status.?deletion.?protected.orValue(false) ? 'true' : 'false') == 'false'
      message: the Kyma's Runtime has deletion protection; end that first with 'kimctl unprotect'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: kim-protected-kymas
spec:
  policyName: kim-protected-kymas
  paramRef: {namespace: kcp-system, selector: {}, parameterNotFoundAction: Allow}
  matchResources:
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: kcp-system}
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
