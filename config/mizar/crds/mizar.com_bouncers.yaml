---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: bouncers.mizar.com
spec:
  group: mizar.com
  names:
    categories:
    - mizar
    kind: Bouncer
    listKind: BouncerList
    plural: bouncers
    singular: bouncer
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.subnet
      name: Subnet
      type: string
    - jsonPath: .spec.droplet
      name: Droplet
      type: string
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.message
      name: Message
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Bouncer makes a node know where each pod of a subnet runs. It
          is Provisioned once the tenant's operator has told it.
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
            description: BouncerSpec places a bouncer.
            properties:
              droplet:
                type: string
              subnet:
                type: string
              vpc:
                type: string
            required:
            - droplet
            - subnet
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
