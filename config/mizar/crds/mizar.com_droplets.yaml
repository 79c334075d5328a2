---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: droplets.mizar.com
spec:
  group: mizar.com
  names:
    categories:
    - mizar
    kind: Droplet
    listKind: DropletList
    plural: droplets
    singular: droplet
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.partition
      name: Partition
      type: string
    - jsonPath: .spec.ip
      name: IP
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
        description: Droplet is a node of any resource partition. It has the Node's
          name.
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
            description: DropletSpec is taken from the Node.
            properties:
              ip:
                description: IP is the Node's internal IPv4 address.
                type: string
              partition:
                type: string
            type: object
          status:
            description: DropletStatus is what the node's daemon has reported. Only
              a Provisioned Droplet is made a bouncer or a divider.
            properties:
              daemonID:
                description: DaemonID changes when the daemon restarts, upon which
                  the tenants' operators send it their pods again.
                type: string
              itf:
                type: string
              mac:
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
              version:
                description: Version is that of the daemon's API, once the daemon
                  has all that the central operator sends in that version.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
