---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: subnets.mizar.com
spec:
  group: mizar.com
  names:
    categories:
    - mizar
    kind: Subnet
    listKind: SubnetList
    plural: subnets
    singular: subnet
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.vpc
      name: VPC
      type: string
    - jsonPath: .spec.ip
      name: IP
      type: string
    - jsonPath: .spec.prefix
      name: Prefix
      type: integer
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.message
      name: Message
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Subnet is the part of a VPC from which a pod gets its address.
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
            description: SubnetSpec has the addresses of a subnet.
            properties:
              bouncers:
                default: 2
                description: Bouncers is the number of nodes that know where each
                  of the subnet's pods runs.
                format: int32
                maximum: 8
                minimum: 1
                type: integer
              ip:
                description: IP is the first address of the range.
                maxLength: 45
                type: string
                x-kubernetes-validations:
                - message: must be an IPv4 address such as 10.0.0.0; the length goes
                    in prefix
                  rule: isIP(self) && ip(self).family() == 4
                - message: cannot be changed
                  rule: self == oldSelf
              prefix:
                description: Prefix is the length of the range's prefix.
                format: int32
                maximum: 30
                minimum: 8
                type: integer
                x-kubernetes-validations:
                - message: cannot be changed
                  rule: self == oldSelf
              vpc:
                description: VPC names a Vpc in the same namespace.
                maxLength: 55
                pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                type: string
                x-kubernetes-validations:
                - message: cannot be changed
                  rule: self == oldSelf
            required:
            - ip
            - prefix
            - vpc
            type: object
            x-kubernetes-validations:
            - fieldPath: .prefix
              message: must be at least 16
              rule: self.prefix >= 16
            - fieldPath: .ip
              message: must be the first address of the range, such as 10.0.0.0 for
                the prefix 16
              rule: '!isIP(self.ip) || ip(self.ip).family() != 4 || self.prefix <
                8 || [1, 2, 3].all(i, 8 * (i + 1) <= self.prefix || int(self.ip.split(''.'')[i])
                % (8 * i >= self.prefix ? 256 : [256, 128, 64, 32, 16, 8, 4, 2][self.prefix
                % 8]) == 0)'
          status:
            description: SubnetStatus is written by the central operator.
            properties:
              gateway:
                type: string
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
              vni:
                description: VNI is that of the VPC, once the subnet has been accepted
                  into it.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name must have at most 63 characters
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
