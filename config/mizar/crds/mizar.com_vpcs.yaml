---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: vpcs.mizar.com
spec:
  group: mizar.com
  names:
    categories:
    - mizar
    kind: Vpc
    listKind: VpcList
    plural: vpcs
    singular: vpc
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.ip
      name: IP
      type: string
    - jsonPath: .spec.prefix
      name: Prefix
      type: integer
    - jsonPath: .status.vni
      name: VNI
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
        description: Vpc is a tenant's network. Its pods reach each other, and nobody
          else.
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
            description: VpcSpec has the addresses of a VPC.
            properties:
              defaultSubnet:
                description: DefaultSubnet names the Subnet of the pods that ask for
                  none. Without it, the central operator creates one.
                maxLength: 63
                type: string
              dividers:
                default: 2
                description: Dividers is the number of nodes that pass packets between
                  the subnets.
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
            required:
            - ip
            - prefix
            type: object
            x-kubernetes-validations:
            - fieldPath: .ip
              message: must be the first address of the range, such as 10.0.0.0 for
                the prefix 16
              rule: '!isIP(self.ip) || ip(self.ip).family() != 4 || self.prefix <
                8 || [1, 2, 3].all(i, 8 * (i + 1) <= self.prefix || int(self.ip.split(''.'')[i])
                % (8 * i >= self.prefix ? 256 : [256, 128, 64, 32, 16, 8, 4, 2][self.prefix
                % 8]) == 0)'
          status:
            description: VpcStatus is written by the central operator.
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
              vni:
                description: VNI tells the VPC's packets from all others. It is drawn
                  at random.
                format: int32
                maximum: 16777215
                minimum: 1
                type: integer
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name must have at most 55 characters
          rule: size(self.metadata.name) <= 55
        - message: status.vni cannot be changed
          rule: '!has(oldSelf.status) || !has(oldSelf.status.vni) || has(self.status)
            && has(self.status.vni) && self.status.vni == oldSelf.status.vni'
    served: true
    storage: true
    subresources:
      status: {}
