# Deleting a tenant's namespace would take the bouncers from its running pods, and from its operator the right to
# free their addresses. A Vpc stays until its last pod is gone, so the namespace must wait for that.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: mizar-tenant-namespaces}
spec:
  # Other namespaces can still be deleted when the CRDs are gone.
  failurePolicy: Ignore
  paramKind: {apiVersion: mizar.com/v1, kind: Vpc}
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [DELETE]}
  validations:
    - expression: params.metadata.namespace != oldObject.metadata.name
      messageExpression: "'the namespace still has the Vpc ' + params.metadata.name + '; delete the pods of its tenant, and then the Vpc'"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: mizar-tenant-namespaces}
spec:
  policyName: mizar-tenant-namespaces
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
  validationActions: [Deny]
