---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: dividers.mizar.com
spec:
  group: mizar.com
  names:
    categories:
    - mizar
    kind: Divider
    listKind: DividerList
    plural: dividers
    singular: divider
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.vpc
      name: VPC
      type: string
    - jsonPath: .spec.droplet
      name: Droplet
      type: string
    - jsonPath: .status.state
      name: State
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Divider makes a node pass packets between the subnets of a VPC.
          It is Provisioned once the node knows them.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: DividerSpec places a divider.
            properties:
              droplet:
                type: string
              vpc:
                type: string
            required:
            - droplet
            - vpc
            type: object
            x-kubernetes-validations:
            - message: cannot be changed
              rule: self == oldSelf
          status:
            default:
              state: Init
            description: Progress is the part of the status that all kinds have.
            properties:
              message:
                description: Message says what is wrong, or what the object waits
                  for.
                type: string
              state:
                description: State is how far an object has come.
                enum:
                - Init
                - Provisioned
                - Failed
                - Releasing
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
