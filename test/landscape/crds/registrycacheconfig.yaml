# A stand-in for the API of the module registry-cache. It checks nothing, so that specs can store bad input.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: registrycacheconfigs.core.kyma-project.io
spec:
  group: core.kyma-project.io
  names: {kind: RegistryCacheConfig, plural: registrycacheconfigs}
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
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
