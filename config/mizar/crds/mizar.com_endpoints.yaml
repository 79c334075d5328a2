---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: endpoints.mizar.com
spec:
  group: mizar.com
  names:
    categories:
    - mizar
    kind: Endpoint
    listKind: EndpointList
    plural: endpoints
    shortNames:
    - mep
    singular: endpoint
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pod.namespace
      name: Pod namespace
      type: string
    - jsonPath: .spec.pod.name
      name: Pod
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
        description: Endpoint is a pod's address. Its name holds the address, so the
          API server refuses to give that out twice.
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
            description: EndpointSpec ties an address to a pod and its node.
            properties:
              droplet:
                type: string
              ip:
                maxLength: 15
                type: string
                x-kubernetes-validations:
                - message: must be an IPv4 address
                  rule: isIP(self) && ip(self).family() == 4
              pod:
                description: PodReference names a pod in a tenant partition.
                properties:
                  name:
                    minLength: 1
                    type: string
                  namespace:
                    minLength: 1
                    type: string
                  partition:
                    description: Partition is the UID of the partition's namespace
                      kube-system.
                    type: string
                  uid:
                    description: |-
                      UID is a type that holds unique ID values, including UUIDs.  Because we
                      don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                      intent and helps make sure that UIDs and names do not get conflated.
                    maxLength: 64
                    minLength: 1
                    type: string
                required:
                - name
                - namespace
                - partition
                - uid
                type: object
              probeIP:
                description: ProbeIP is where the kubelet reaches the pod, if that
                  has HTTP or TCP probes.
                maxLength: 15
                type: string
              subnet:
                type: string
              vpc:
                maxLength: 55
                type: string
            required:
            - droplet
            - ip
            - pod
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
        x-kubernetes-validations:
        - message: the name must be spec.vpc, a dot, and spec.ip
          rule: self.metadata.name == self.spec.vpc + '.' + self.spec.ip
    served: true
    storage: true
    subresources:
      status: {}
