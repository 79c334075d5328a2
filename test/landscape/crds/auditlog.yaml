# A stand-in for the audit log manager's API in KCP, with its two rules on what cannot be undone.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: auditlogs.auditlogmanager.kyma-project.io
spec:
  group: auditlogmanager.kyma-project.io
  names: {kind: AuditLog, plural: auditlogs}
  scope: Namespaced
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required: [regions]
              properties:
                regions: {type: array, items: {type: string}}
                assignedToRuntimeID: {type: string, maxLength: 253}
                orphaned: {type: boolean}
              x-kubernetes-validations:
                - rule: "!has(oldSelf.assignedToRuntimeID) || has(self.assignedToRuntimeID) && self.assignedToRuntimeID == oldSelf.assignedToRuntimeID"
                - rule: "!has(oldSelf.orphaned) || !oldSelf.orphaned || has(self.orphaned) && self.orphaned"
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
