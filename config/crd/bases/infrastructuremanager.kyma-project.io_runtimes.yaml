---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: runtimes.infrastructuremanager.kyma-project.io
spec:
  group: infrastructuremanager.kyma-project.io
  names:
    kind: Runtime
    listKind: RuntimeList
    plural: runtimes
    singular: runtime
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .spec.shoot.provider.type
      name: Provider
      type: string
    - jsonPath: .spec.shoot.region
      name: Region
      type: string
    - jsonPath: .spec.shoot.name
      name: Shoot
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .metadata.labels.kyma-project\.io/runtime-id
      name: Runtime-ID
      priority: 1
      type: string
    - jsonPath: .status.shoot.health
      name: Health
      priority: 1
      type: string
    - jsonPath: .status.shoot.seed
      name: Seed
      priority: 1
      type: string
    - jsonPath: .status.shoot.kubernetesVersion
      name: Kubernetes
      priority: 1
      type: string
    - jsonPath: .status.shootLastOperation.progress
      name: Progress
      priority: 1
      type: integer
    - jsonPath: .status.conditions[?(@.type=="ShootInSync")].status
      name: In-Sync
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: 'Runtime asks for a Kyma cluster: a Gardener Shoot, its kubeconfig
          and its administrators.'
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
            description: RuntimeSpec is the cluster that is asked for.
            properties:
              auditLogAccessEnabled:
                description: AuditLogAccessEnabled asks for an audit log tenant of
                  the cluster's own. Clearing it later does not go back.
                type: boolean
              imageRegistryCache:
                description: ImageRegistryCache lists pull-through caches. The operator
                  fills it from the cluster's RegistryCacheConfigs.
                items:
                  description: ImageRegistryCache mirrors one RegistryCacheConfig
                    of the cluster.
                  properties:
                    config:
                      description: Config is the RegistryCacheConfig's spec.
                      properties:
                        garbageCollection:
                          description: GarbageCollection says how long images are
                            kept.
                          properties:
                            ttl:
                              allOf:
                              - pattern: ^[^-]
                              default: 168h
                              description: TTL is how long an image is kept; 0s is
                                for ever.
                              pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                              type: string
                          type: object
                        http:
                          description: HTTP configures the cache's own server.
                          properties:
                            tls:
                              description: TLS serves the cache over https.
                              type: boolean
                          type: object
                        proxy:
                          description: Proxy is used to reach the registry.
                          properties:
                            httpProxy:
                              description: HTTPProxy is the proxy for http.
                              type: string
                            httpsProxy:
                              description: HTTPSProxy is the proxy for https.
                              type: string
                          type: object
                        remoteURL:
                          description: RemoteURL is where the registry is reached,
                            if not at https://<upstream>.
                          type: string
                        secretReferenceName:
                          description: SecretReferenceName names the Secret in the
                            cluster that holds the registry's credentials.
                          type: string
                        upstream:
                          description: Upstream is the registry's host, with an optional
                            port.
                          type: string
                        volume:
                          description: Volume is the cache's disk.
                          properties:
                            size:
                              anyOf:
                              - type: integer
                              - type: string
                              default: 10Gi
                              description: Size of the disk.
                              maxLength: 64
                              pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                              x-kubernetes-int-or-string: true
                            storageClassName:
                              description: StorageClassName of the disk.
                              type: string
                          type: object
                      required:
                      - upstream
                      type: object
                    name:
                      description: Name of the RegistryCacheConfig.
                      type: string
                    namespace:
                      description: Namespace of the RegistryCacheConfig and of its
                        Secret.
                      type: string
                    uid:
                      description: UID of the RegistryCacheConfig.
                      type: string
                  required:
                  - config
                  - name
                  - namespace
                  - uid
                  type: object
                maxItems: 100
                type: array
              security:
                description: Security says who administers the cluster and which traffic
                  is filtered.
                properties:
                  administrators:
                    description: Administrators are the users who are bound to cluster-admin.
                      Empty names are skipped.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 1000
                    type: array
                  networking:
                    description: Networking holds the network filter.
                    properties:
                      filter:
                        description: Filter blocks traffic with embargoed networks.
                        properties:
                          egress:
                            description: Egress blocks outgoing traffic.
                            properties:
                              enabled:
                                description: Enabled turns the filter on.
                                type: boolean
                            type: object
                          ingress:
                            description: Ingress blocks incoming traffic too. It needs
                              egress.
                            properties:
                              enabled:
                                description: Enabled turns the filter on.
                                type: boolean
                            type: object
                        type: object
                    type: object
                type: object
              shoot:
                description: Shoot describes the Gardener cluster.
                properties:
                  controlPlane:
                    description: ControlPlane holds the failure tolerance, which can
                      be set once.
                    properties:
                      highAvailability:
                        description: |-
                          HighAvailability holds the configuration settings for high availability of the
                          control plane of a shoot.
                        properties:
                          failureTolerance:
                            description: FailureTolerance holds information about
                              failure tolerance level of a highly available resource.
                            properties:
                              type:
                                description: Type specifies the type of failure that
                                  the highly available resource can tolerate
                                type: string
                            required:
                            - type
                            type: object
                        required:
                        - failureTolerance
                        type: object
                      zones:
                        description: |-
                          Zones is a list of availability zones in which the control plane components should be placed.
                          Requires the referenced CloudProfile to have spec.controlPlane.allowZonePinning set to true.
                          This field is immutable once set.
                        items:
                          type: string
                        type: array
                    type: object
                  enableNvidiaOpenshell:
                    description: EnableNvidiaOpenshell turns on the NVIDIA OpenShell
                      extension.
                    type: boolean
                  enforceSeedLocation:
                    description: EnforceSeedLocation keeps the control plane in the
                      cluster's own region. It counts at creation only.
                    type: boolean
                  kubernetes:
                    description: Kubernetes holds the version and the logins.
                    properties:
                      kubeAPIServer:
                        description: KubeAPIServer says who can reach the API server
                          and log in.
                        properties:
                          acl:
                            description: ACL restricts the addresses that can reach
                              the API server.
                            properties:
                              allowedCIDRs:
                                description: AllowedCIDRs may connect, beside the
                                  operators and KCP. Empty means everyone.
                                items:
                                  maxLength: 43
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a CIDR such as 198.51.100.0/24
                                    rule: isCIDR(self)
                                maxItems: 1000
                                type: array
                            type: object
                          additionalOidcConfig:
                            description: |-
                              AdditionalOidcConfig lists further logins. An empty list means none. An absent list, or one
                              whose entries are all empty, means the shared tenant.
                            items:
                              description: AdditionalOIDCConfig is a login beside
                                the main one. An entry with no field set is skipped.
                              properties:
                                caBundle:
                                  description: CABundle holds the PEM certificates
                                    that the provider's own certificate is checked
                                    against.
                                  type: string
                                clientAuthentication:
                                  description: ClientAuthentication is kept for stored
                                    Runtimes and has no effect.
                                  properties:
                                    extraConfig:
                                      additionalProperties:
                                        type: string
                                      description: ExtraConfig has no effect.
                                      type: object
                                    secret:
                                      description: Secret has no effect.
                                      type: string
                                  type: object
                                clientID:
                                  description: ClientID is the audience that tokens
                                    must have.
                                  maxLength: 1024
                                  type: string
                                groupsClaim:
                                  description: GroupsClaim is the claim that holds
                                    the user's groups.
                                  type: string
                                groupsPrefix:
                                  description: GroupsPrefix is put before each group.
                                    In the main login, "-" is a prefix like any other.
                                  type: string
                                issuerURL:
                                  description: IssuerURL is the provider's https address,
                                    without user information, a query or a fragment.
                                  maxLength: 2048
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a URL that starts with https://
                                      and has no user information, query or fragment
                                    rule: size(self) == 0 || isURL(self) && self.matches(r'^https://[^/?#@
                                      :][^/?#@ ]*(/[^?# ]*)?$')
                                jwks:
                                  description: JWKS holds the provider's public keys,
                                    for a provider that the cluster cannot reach.
                                  pattern: ^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$
                                  type: string
                                requiredClaims:
                                  additionalProperties:
                                    type: string
                                  description: RequiredClaims must be in every token,
                                    with these values.
                                  maxProperties: 100
                                  type: object
                                signingAlgs:
                                  description: SigningAlgs are the accepted signature
                                    algorithms. The main login accepts all that Kubernetes
                                    does.
                                  items:
                                    type: string
                                  maxItems: 32
                                  type: array
                                usernameClaim:
                                  description: UsernameClaim is the claim that holds
                                    the user's name, sub by default.
                                  type: string
                                usernamePrefix:
                                  description: |-
                                    UsernamePrefix is put before the user's name. In the main login, "-" is a prefix like any other, so ada
                                    becomes -ada; leave it empty for none. In an additional login, "-" means none.
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: an additional OIDC entry needs both clientID
                                  and issuerURL
                                rule: has(self.clientID) && size(self.clientID) >
                                  0 && has(self.issuerURL) && size(self.issuerURL)
                                  > 0 || (!has(self.clientID) || size(self.clientID)
                                  == 0) && (!has(self.issuerURL) || size(self.issuerURL)
                                  == 0) && (!has(self.usernameClaim) || size(self.usernameClaim)
                                  == 0) && (!has(self.usernamePrefix) || size(self.usernamePrefix)
                                  == 0) && (!has(self.groupsClaim) || size(self.groupsClaim)
                                  == 0) && (!has(self.groupsPrefix) || size(self.groupsPrefix)
                                  == 0) && (!has(self.signingAlgs) || size(self.signingAlgs)
                                  == 0) && (!has(self.requiredClaims) || size(self.requiredClaims)
                                  == 0) && (!has(self.caBundle) || size(self.caBundle)
                                  == 0) && (!has(self.jwks) || size(self.jwks) ==
                                  0)
                            maxItems: 100
                            type: array
                          oidcConfig:
                            description: OidcConfig is the main login. Without both
                              issuerURL and clientID, the operators' login is used.
                            properties:
                              caBundle:
                                description: CABundle holds the PEM certificates that
                                  the provider's own certificate is checked against.
                                type: string
                              clientAuthentication:
                                description: ClientAuthentication is kept for stored
                                  Runtimes and has no effect.
                                properties:
                                  extraConfig:
                                    additionalProperties:
                                      type: string
                                    description: ExtraConfig has no effect.
                                    type: object
                                  secret:
                                    description: Secret has no effect.
                                    type: string
                                type: object
                              clientID:
                                description: ClientID is the audience that tokens
                                  must have.
                                maxLength: 1024
                                type: string
                              groupsClaim:
                                description: GroupsClaim is the claim that holds the
                                  user's groups.
                                type: string
                              groupsPrefix:
                                description: GroupsPrefix is put before each group.
                                  In the main login, "-" is a prefix like any other.
                                type: string
                              issuerURL:
                                description: IssuerURL is the provider's https address,
                                  without user information, a query or a fragment.
                                maxLength: 2048
                                type: string
                                x-kubernetes-validations:
                                - message: must be a URL that starts with https://
                                    and has no user information, query or fragment
                                  rule: size(self) == 0 || isURL(self) && self.matches(r'^https://[^/?#@
                                    :][^/?#@ ]*(/[^?# ]*)?$')
                              requiredClaims:
                                additionalProperties:
                                  type: string
                                description: RequiredClaims must be in every token,
                                  with these values.
                                maxProperties: 100
                                type: object
                              signingAlgs:
                                description: SigningAlgs are the accepted signature
                                  algorithms. The main login accepts all that Kubernetes
                                  does.
                                items:
                                  type: string
                                maxItems: 32
                                type: array
                              usernameClaim:
                                description: UsernameClaim is the claim that holds
                                  the user's name, sub by default.
                                type: string
                              usernamePrefix:
                                description: |-
                                  UsernamePrefix is put before the user's name. In the main login, "-" is a prefix like any other, so ada
                                  becomes -ada; leave it empty for none. In an additional login, "-" means none.
                                type: string
                            type: object
                        type: object
                      version:
                        description: Version defaults to the operator's configuration.
                          It can only rise.
                        maxLength: 63
                        type: string
                    type: object
                  licenceType:
                    description: LicenceType is recorded as an annotation of the Shoot.
                    type: string
                  name:
                    description: Name of the Shoot. Immutable.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                    x-kubernetes-validations:
                    - message: the Shoot's name is immutable
                      rule: self == oldSelf
                  networking:
                    description: Networking holds the address ranges.
                    properties:
                      dualStack:
                        description: DualStack adds IPv6 on aws and gcp. It counts
                          at creation only.
                        type: boolean
                      nodes:
                        description: Nodes is the range that the zones' subnets are
                          cut from. Immutable.
                        maxLength: 43
                        type: string
                        x-kubernetes-validations:
                        - message: must be an IPv4 CIDR without host bits, such as
                            10.250.0.0/16
                          rule: isCIDR(self) && cidr(self).ip().family() == 4 && cidr(self)
                            == cidr(self).masked()
                        - message: networks are immutable
                          rule: self == oldSelf
                      pods:
                        description: Pods is the range of pod addresses. Immutable.
                        maxLength: 43
                        type: string
                        x-kubernetes-validations:
                        - message: must be an IPv4 CIDR without host bits, such as
                            10.250.0.0/16
                          rule: isCIDR(self) && cidr(self).ip().family() == 4 && cidr(self)
                            == cidr(self).masked()
                        - message: networks are immutable
                          rule: self == oldSelf
                      services:
                        description: Services is the range of service addresses. Immutable.
                        maxLength: 43
                        type: string
                        x-kubernetes-validations:
                        - message: must be an IPv4 CIDR without host bits, such as
                            10.250.0.0/16
                          rule: isCIDR(self) && cidr(self).ip().family() == 4 && cidr(self)
                            == cidr(self).masked()
                        - message: networks are immutable
                          rule: self == oldSelf
                      type:
                        description: Type is the network plugin, calico by default.
                          It counts at creation only.
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                        - message: the network type is immutable
                          rule: self == oldSelf || [self, oldSelf].all(name, name
                            in ['', 'calico'])
                      vpcNetwork:
                        description: VPCNetwork is kept for stored Runtimes and has
                          no effect.
                        type: string
                    required:
                    - nodes
                    - pods
                    - services
                    type: object
                    x-kubernetes-validations:
                    - message: nodes and pods overlap
                      rule: '!isCIDR(self.nodes) || !isCIDR(self.pods) || !(cidr(self.nodes).containsCIDR(self.pods)
                        || cidr(self.pods).containsCIDR(self.nodes))'
                    - message: nodes and services overlap
                      rule: '!isCIDR(self.nodes) || !isCIDR(self.services) || !(cidr(self.nodes).containsCIDR(self.services)
                        || cidr(self.services).containsCIDR(self.nodes))'
                    - message: pods and services overlap
                      rule: '!isCIDR(self.pods) || !isCIDR(self.services) || !(cidr(self.pods).containsCIDR(self.services)
                        || cidr(self.services).containsCIDR(self.pods))'
                  platformRegion:
                    description: PlatformRegion is the BTP region. Some platform regions
                      restrict access to the EU.
                    type: string
                  provider:
                    description: Provider holds the cloud and the worker pools.
                    properties:
                      additionalWorkers:
                        description: AdditionalWorkers are the customer's own pools.
                        items:
                          description: Worker is a Gardener worker pool whose name
                            is optional.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations are put on the pool's nodes.
                              maxProperties: 200
                              type: object
                            caBundle:
                              description: CABundle is installed on the pool's machines.
                              type: string
                            clusterAutoscaler:
                              description: ClusterAutoscaler tunes the pool's scaling.
                              properties:
                                maxNodeProvisionTime:
                                  description: MaxNodeProvisionTime defines how long
                                    CA waits for node to be provisioned.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownGpuUtilizationThreshold:
                                  description: ScaleDownGpuUtilizationThreshold defines
                                    the threshold in fraction (0.0 - 1.0) of gpu resources
                                    under which a node is being removed.
                                  type: number
                                scaleDownUnneededTime:
                                  description: ScaleDownUnneededTime defines how long
                                    a node should be unneeded before it is eligible
                                    for scale down.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownUnreadyTime:
                                  description: ScaleDownUnreadyTime defines how long
                                    an unready node should be unneeded before it is
                                    eligible for scale down.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownUtilizationThreshold:
                                  description: ScaleDownUtilizationThreshold defines
                                    the threshold in fraction (0.0 - 1.0) under which
                                    a node is being removed.
                                  type: number
                              type: object
                            controlPlane:
                              description: ControlPlane is Gardener's setting for
                                self-hosted Shoots.
                              properties:
                                backup:
                                  description: |-
                                    Backup holds the object store configuration for the backups of shoot (currently only etcd).
                                    If it is not specified, then there won't be any backups taken.
                                  properties:
                                    credentialsRef:
                                      description: |-
                                        CredentialsRef is reference to a resource holding the credentials used for
                                        authentication with the object store service where the backups are stored.
                                        Supported referenced resources are v1.Secrets and
                                        security.gardener.cloud/v1alpha1.WorkloadIdentity
                                      properties:
                                        apiVersion:
                                          description: API version of the referent.
                                          type: string
                                        fieldPath:
                                          description: |-
                                            If referring to a piece of an object instead of an entire object, this string
                                            should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                                            For example, if the object reference is to a container within a pod, this would take on a value like:
                                            "spec.containers{name}" (where "name" refers to the name of the container that triggered
                                            the event) or if no container name is specified "spec.containers[2]" (container with
                                            index 2 in this pod). This syntax is chosen only to have some well-defined way of
                                            referencing a part of an object.
                                          type: string
                                        kind:
                                          description: |-
                                            Kind of the referent.
                                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                                          type: string
                                        name:
                                          description: |-
                                            Name of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                                          type: string
                                        resourceVersion:
                                          description: |-
                                            Specific resourceVersion to which this reference is made, if any.
                                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                                          type: string
                                        uid:
                                          description: |-
                                            UID of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                                          type: string
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    provider:
                                      description: Provider is a provider name. This
                                        field is immutable.
                                      type: string
                                    providerConfig:
                                      description: ProviderConfig is the configuration
                                        passed to BackupBucket resource.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    region:
                                      description: Region is a region name. This field
                                        is immutable.
                                      type: string
                                  required:
                                  - provider
                                  type: object
                                exposure:
                                  description: Exposure holds the exposure configuration
                                    for the shoot (either `extension` or `dns` or
                                    omitted/empty).
                                  properties:
                                    dns:
                                      description: |-
                                        DNS specifies that this shoot will be exposed by DNS.
                                        Mutually exclusive with Extension.
                                      type: object
                                    extension:
                                      description: |-
                                        Extension holds the type and provider config of the exposure extension.
                                        Mutually exclusive with DNS.
                                      properties:
                                        providerConfig:
                                          description: ProviderConfig holds the extension
                                            specific configuration.
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type:
                                          description: |-
                                            Type defines the type of the extension exposure.
                                            Defaults to `.spec.provider.type`
                                          type: string
                                      type: object
                                  type: object
                                loadBalancerServices:
                                  description: LoadBalancerServices controls settings
                                    for the load balancer service of the istio ingress
                                    gateway.
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      description: Annotations is a map of annotations
                                        that will be injected/merged into the load
                                        balancer service object.
                                      type: object
                                    class:
                                      description: |-
                                        Class configures the Service.spec.loadBalancerClass field for the load balancer service.
                                        Note that changing the loadBalancerClass of existing LoadBalancer services is denied by Kubernetes.
                                      type: string
                                    externalTrafficPolicy:
                                      description: |-
                                        ExternalTrafficPolicy describes how nodes distribute service traffic they
                                        receive on one of the service's "externally-facing" addresses.
                                        Defaults to "Cluster".
                                      type: string
                                    proxyProtocol:
                                      description: |-
                                        ProxyProtocol controls whether ProxyProtocol is (optionally) allowed for the load balancer services.
                                        Defaults to nil, which is equivalent to not allowing ProxyProtocol.
                                      properties:
                                        allowed:
                                          description: |-
                                            Allowed controls whether the ProxyProtocol is optionally allowed for the load balancer services.
                                            This should only be enabled if the load balancer services are already using ProxyProtocol or will be reconfigured to use it soon.
                                            Until the load balancers are configured with ProxyProtocol, enabling this setting may allow clients to spoof their source IP addresses.
                                            The option allows a migration from non-ProxyProtocol to ProxyProtocol without downtime (depending on the infrastructure).
                                            Defaults to false.
                                          type: boolean
                                      required:
                                      - allowed
                                      type: object
                                  type: object
                              type: object
                            cri:
                              description: CRI selects the container runtimes, such
                                as gvisor.
                              properties:
                                containerRuntimes:
                                  description: ContainerRuntimes is the list of the
                                    required container runtimes supported for a worker
                                    pool.
                                  items:
                                    description: ContainerRuntime contains information
                                      about worker's available container runtime
                                    properties:
                                      providerConfig:
                                        description: ProviderConfig is the configuration
                                          passed to container runtime resource.
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type:
                                        description: Type is the type of the Container
                                          Runtime.
                                        type: string
                                    required:
                                    - type
                                    type: object
                                  type: array
                                name:
                                  description: The name of the CRI library. Supported
                                    values are `containerd`.
                                  type: string
                              required:
                              - name
                              type: object
                            dataVolumes:
                              description: DataVolumes are further disks.
                              items:
                                description: DataVolume contains information about
                                  a data volume.
                                properties:
                                  encrypted:
                                    description: Encrypted determines if the volume
                                      should be encrypted.
                                    type: boolean
                                  name:
                                    description: Name of the volume to make it referenceable.
                                    type: string
                                  size:
                                    description: VolumeSize is the size of the volume.
                                    maxLength: 64
                                    pattern: ^([-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?)?$
                                    type: string
                                  type:
                                    description: Type is the type of the volume.
                                    type: string
                                required:
                                - name
                                - size
                                type: object
                              maxItems: 64
                              type: array
                            kubeletDataVolumeName:
                              description: KubeletDataVolumeName names the data volume
                                that holds the kubelet's state.
                              type: string
                            kubernetes:
                              description: Kubernetes holds the pool's kubelet settings.
                              properties:
                                kubelet:
                                  description: |-
                                    Kubelet contains configuration settings for all kubelets of this worker pool.
                                    If set, all `spec.kubernetes.kubelet` settings will be overwritten for this worker pool (no merge of settings).
                                  properties:
                                    containerLogMaxFiles:
                                      description: Maximum number of container log
                                        files that can be present for a container.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    containerLogMaxSize:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: |-
                                        A quantity defines the maximum size of the container log file before it is rotated. For example: "5Mi" or "256Ki".
                                        Default: 100Mi
                                      maxLength: 64
                                      pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                      x-kubernetes-int-or-string: true
                                    cpuCFSQuota:
                                      description: CPUCFSQuota allows you to disable/enable
                                        CPU throttling for Pods.
                                      type: boolean
                                    cpuManagerPolicy:
                                      description: 'CPUManagerPolicy allows to set
                                        alternative CPU management policies (default:
                                        none).'
                                      type: string
                                    evictionHard:
                                      description: |-
                                        EvictionHard describes a set of eviction thresholds (e.g. memory.available<1Gi) that if met would trigger a Pod eviction.
                                        Default:
                                          memory.available:   "100Mi/1Gi/5%"
                                          nodefs.available:   "5%"
                                          nodefs.inodesFree:  "5%"
                                          imagefs.available:  "5%"
                                          imagefs.inodesFree: "5%"
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the threshold
                                            for the free disk space in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the threshold
                                            for the available inodes in the imagefs
                                            filesystem.
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the threshold
                                            for the free memory on the host server.
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the threshold
                                            for the free disk space in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the threshold
                                            for the available inodes in the nodefs
                                            filesystem.
                                          type: string
                                      type: object
                                    evictionMaxPodGracePeriod:
                                      description: |-
                                        EvictionMaxPodGracePeriod describes the maximum allowed grace period (in seconds) to use when terminating pods in response to a soft eviction threshold being met.
                                        Default: 90
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    evictionMinimumReclaim:
                                      description: |-
                                        EvictionMinimumReclaim configures the amount of resources below the configured eviction threshold that the kubelet attempts to reclaim whenever the kubelet observes resource pressure.
                                        Default: 0 for each resource
                                      properties:
                                        imageFSAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: ImageFSAvailable is the threshold
                                            for the disk space reclaim in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        imageFSInodesFree:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: ImageFSInodesFree is the threshold
                                            for the inodes reclaim in the imagefs
                                            filesystem.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        memoryAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: MemoryAvailable is the threshold
                                            for the memory reclaim on the host server.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        nodeFSAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: NodeFSAvailable is the threshold
                                            for the disk space reclaim in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        nodeFSInodesFree:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: NodeFSInodesFree is the threshold
                                            for the inodes reclaim in the nodefs filesystem.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    evictionPressureTransitionPeriod:
                                      description: |-
                                        EvictionPressureTransitionPeriod is the duration for which the kubelet has to wait before transitioning out of an eviction pressure condition.
                                        Default: 4m0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    evictionSoft:
                                      description: |-
                                        EvictionSoft describes a set of eviction thresholds (e.g. memory.available<1.5Gi) that if met over a corresponding grace period would trigger a Pod eviction.
                                        Default:
                                          memory.available:   "200Mi/1.5Gi/10%"
                                          nodefs.available:   "10%"
                                          nodefs.inodesFree:  "10%"
                                          imagefs.available:  "10%"
                                          imagefs.inodesFree: "10%"
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the threshold
                                            for the free disk space in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the threshold
                                            for the available inodes in the imagefs
                                            filesystem.
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the threshold
                                            for the free memory on the host server.
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the threshold
                                            for the free disk space in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the threshold
                                            for the available inodes in the nodefs
                                            filesystem.
                                          type: string
                                      type: object
                                    evictionSoftGracePeriod:
                                      description: |-
                                        EvictionSoftGracePeriod describes a set of eviction grace periods (e.g. memory.available=1m30s) that correspond to how long a soft eviction threshold must hold before triggering a Pod eviction.
                                        Default:
                                          memory.available:   1m30s
                                          nodefs.available:   1m30s
                                          nodefs.inodesFree:  1m30s
                                          imagefs.available:  1m30s
                                          imagefs.inodesFree: 1m30s
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the grace
                                            period for the ImageFSAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the grace
                                            period for the ImageFSInodesFree eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the grace
                                            period for the MemoryAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the grace
                                            period for the NodeFSAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the grace
                                            period for the NodeFSInodesFree eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                      type: object
                                    failSwapOn:
                                      description: FailSwapOn makes the Kubelet fail
                                        to start if swap is enabled on the node. (default
                                        true).
                                      type: boolean
                                    featureGates:
                                      additionalProperties:
                                        type: boolean
                                      description: FeatureGates contains information
                                        about enabled feature gates.
                                      type: object
                                    imageGCHighThresholdPercent:
                                      description: |-
                                        ImageGCHighThresholdPercent describes the percent of the disk usage which triggers image garbage collection.
                                        Default: 50
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    imageGCLowThresholdPercent:
                                      description: |-
                                        ImageGCLowThresholdPercent describes the percent of the disk to which garbage collection attempts to free.
                                        Default: 40
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    imageMaximumGCAge:
                                      description: |-
                                        ImageMaximumGCAge is the maximum age of an unused image before it can be garbage collected.
                                        Default: 0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    imageMinimumGCAge:
                                      description: |-
                                        ImageMinimumGCAge is the minimum age of an unused image before it can be garbage collected.
                                        Default: 2m0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    imagePullCredentialsVerificationPolicy:
                                      description: |-
                                        ImagePullCredentialsVerificationPolicy determines how credentials should be verified when pulling images that
                                        already exist on the node. It corresponds to the kubelet's `imagePullCredentialsVerificationPolicy` field and is only
                                        effective for Kubernetes versions >= 1.35. May be one of {"NeverVerify", "NeverVerifyPreloadedImages",
                                        "NeverVerifyAllowlistedImages", "AlwaysVerify"}. Defaults to "NeverVerifyPreloadedImages" (the kubelet default).
                                      type: string
                                    kubeReserved:
                                      description: |-
                                        KubeReserved is the configuration for resources reserved for kubernetes node components (mainly kubelet and container runtime).
                                        When updating these values, be aware that cgroup resizes may not succeed on active worker nodes. Look for the NodeAllocatableEnforced event to determine if the configuration was applied.
                                        Default: cpu=80m,memory=1Gi,pid=20k
                                      properties:
                                        cpu:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: CPU is the reserved cpu.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        ephemeralStorage:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: EphemeralStorage is the reserved
                                            ephemeral-storage.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        memory:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: Memory is the reserved memory.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        pid:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: PID is the reserved process-ids.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    maxParallelImagePulls:
                                      description: |-
                                        MaxParallelImagePulls describes the maximum number of image pulls in parallel. The value must be a positive number.
                                        This field cannot be set if SerializeImagePulls (pull one image at a time) is set to true.
                                        Setting it to nil means no limit.
                                        Default: nil
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    maxPods:
                                      description: |-
                                        MaxPods is the maximum number of Pods that are allowed by the Kubelet.
                                        Default: 110
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    memorySwap:
                                      description: MemorySwap configures swap memory
                                        available to container workloads.
                                      properties:
                                        swapBehavior:
                                          description: |-
                                            SwapBehavior configures swap memory available to container workloads. May be one of {"NoSwap", "LimitedSwap"}
                                            defaults to: LimitedSwap
                                          type: string
                                      type: object
                                    podPidsLimit:
                                      description: PodPIDsLimit is the maximum number
                                        of process IDs per pod allowed by the kubelet.
                                      format: int64
                                      type: integer
                                    preloadedImagesVerificationAllowlist:
                                      description: |-
                                        PreloadedImagesVerificationAllowlist specifies a list of images that are exempted from credential
                                        re-verification for the "NeverVerifyAllowlistedImages" ImagePullCredentialsVerificationPolicy. The list accepts a
                                        full path segment wildcard suffix "/*". Only image specs without an image tag or digest must be used. It
                                        corresponds to the kubelet's `preloadedImagesVerificationAllowlist` field and is only effective for Kubernetes versions
                                        >= 1.35.
                                      items:
                                        type: string
                                      type: array
                                    protectKernelDefaults:
                                      description: |-
                                        ProtectKernelDefaults ensures that the kernel tunables are equal to the kubelet defaults.
                                        Defaults to true.
                                      type: boolean
                                    registryBurst:
                                      description: |-
                                        RegistryBurst is the maximum size of bursty pulls, temporarily allows pulls to burst to this number,
                                        while still not exceeding registryPullQPS. The value must not be a negative number.
                                        Only used if registryPullQPS is greater than 0.
                                        Default: 10
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    registryPullQPS:
                                      description: |-
                                        RegistryPullQPS is the limit of registry pulls per second. The value must not be a negative number.
                                        Setting it to 0 means no limit.
                                        Default: 5
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    seccompDefault:
                                      description: SeccompDefault enables the use
                                        of `RuntimeDefault` as the default seccomp
                                        profile for all workloads.
                                      type: boolean
                                    serializeImagePulls:
                                      description: |-
                                        SerializeImagePulls describes whether the images are pulled one at a time.
                                        Default: true
                                      type: boolean
                                    singleProcessOOMKill:
                                      description: |-
                                        SingleProcessOOMKill, if true, will prevent the `memory.oom.group` flag from being set for container
                                        cgroups in cgroups v2. This causes processes in the container to be OOM killed individually instead of
                                        as a group. It means that if true, the behavior aligns with the behavior of cgroups v1.
                                      type: boolean
                                    streamingConnectionIdleTimeout:
                                      description: |-
                                        StreamingConnectionIdleTimeout is the maximum time a streaming connection can be idle before the connection is automatically closed.
                                        This field cannot be set lower than "30s" or greater than "4h".
                                        Default: "5m".
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                  type: object
                                version:
                                  description: |-
                                    Version is the semantic Kubernetes version to use for the Kubelet in this Worker Group.
                                    If not specified the kubelet version is derived from the global shoot cluster kubernetes version.
                                    version must be equal or lower than the version of the shoot kubernetes version.
                                    Only one minor version difference to other worker groups and global kubernetes version is allowed.
                                  type: string
                              type: object
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels are put on the pool's nodes.
                              maxProperties: 200
                              type: object
                            machine:
                              description: Machine holds the machine type and the
                                image, which defaults to the operator's configuration.
                              properties:
                                architecture:
                                  description: Architecture is CPU architecture of
                                    machines in this worker pool.
                                  type: string
                                image:
                                  description: |-
                                    Image holds information about the machine image to use for all nodes of this pool. It will default to the
                                    latest version of the first image stated in the referenced CloudProfile if no value has been provided.
                                  properties:
                                    name:
                                      description: Name is the name of the image.
                                      type: string
                                    providerConfig:
                                      description: ProviderConfig is the shoot's individual
                                        configuration passed to an extension resource.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    version:
                                      description: |-
                                        Version is the version of the shoot's image.
                                        If version is not provided, it will be defaulted to the latest version from the CloudProfile.
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type:
                                  description: Type is the machine type of the worker
                                    group.
                                  type: string
                              required:
                              - type
                              type: object
                            machineControllerManager:
                              description: MachineControllerManagerSettings tunes
                                how nodes are drained and replaced.
                              properties:
                                autoPreserveFailedMachineMax:
                                  description: |-
                                    AutoPreserveFailedMachineMax is the maximum number of machines that can be auto-preserved by MCM for the worker pool.
                                    This value is distributed across zones like Minimum and Maximum.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                disableHealthTimeout:
                                  description: |-
                                    DisableHealthTimeout if set to true, health timeout will be ignored. Leading to machine never being declared failed.
                                    This is intended to be used only for in-place updates.
                                  type: boolean
                                inPlaceUpdateTimeout:
                                  description: MachineInPlaceUpdateTimeout is the
                                    timeout after which in-place update is declared
                                    failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineCreationTimeout:
                                  description: MachineCreationTimeout is the period
                                    after which creation of the machine is declared
                                    failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineDrainTimeout:
                                  description: MachineDrainTimeout is the period after
                                    which machine is forcefully deleted.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineHealthTimeout:
                                  description: MachineHealthTimeout is the period
                                    after which machine is declared failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machinePreserveTimeout:
                                  description: |-
                                    MachinePreserveTimeout defines the duration after which machine preservation is disabled.
                                    If preservation is disabled while the machine is in the Failed phase, the machine transitions
                                    to the Terminating phase. For machines in any other phase, disabling preservation does not
                                    alter the current phase, and normal behavior and phase transitions continue as usual.
                                    However, the Cluster Autoscaler (CA) may scale down the machine if required.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                maxEvictRetries:
                                  description: MaxEvictRetries are the number of eviction
                                    retries on a pod after which drain is declared
                                    failed, and forceful deletion is triggered.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                nodeConditions:
                                  description: NodeConditions are the set of conditions
                                    if set to true for the period of MachineHealthTimeout,
                                    machine will be declared failed.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            maxSurge:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxSurge is how many extra nodes an update
                                may add.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            maxUnavailable:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxUnavailable is how many nodes an update
                                may take away.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            maximum:
                              description: Maximum is the most nodes that the pool
                                scales to.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            minimum:
                              description: Minimum is the fewest nodes that the pool
                                scales to.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            name:
                              description: Name identifies the pool, cpu-worker-0
                                by default. A new name is a new pool.
                              maxLength: 63
                              type: string
                            priority:
                              description: Priority orders the pools for scaling up.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            providerConfig:
                              description: ProviderConfig is the provider's WorkerConfig.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            sysctls:
                              additionalProperties:
                                type: string
                              description: Sysctls are kernel settings of the pool's
                                machines.
                              maxProperties: 200
                              type: object
                            systemComponents:
                              description: SystemComponents says whether system pods
                                may run on the pool.
                              properties:
                                allow:
                                  description: Allow determines whether the pool should
                                    be allowed to host system components or not (defaults
                                    to true)
                                  type: boolean
                              required:
                              - allow
                              type: object
                            taints:
                              description: Taints are put on the pool's nodes.
                              items:
                                description: |-
                                  The node this Taint is attached to has the "effect" on
                                  any pod that does not tolerate the Taint.
                                properties:
                                  effect:
                                    description: |-
                                      Required. The effect of the taint on pods
                                      that do not tolerate the taint.
                                      Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                                    type: string
                                  key:
                                    description: Required. The taint key to be applied
                                      to a node.
                                    type: string
                                  timeAdded:
                                    description: TimeAdded represents the time at
                                      which the taint was added.
                                    format: date-time
                                    maxItems: 0
                                    minItems: 1
                                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                                    type: string
                                  value:
                                    description: The taint value corresponding to
                                      the taint key.
                                    type: string
                                required:
                                - effect
                                - key
                                type: object
                              maxItems: 200
                              type: array
                            updateStrategy:
                              description: UpdateStrategy says how machines are updated.
                              type: string
                            volume:
                              description: |-
                                Volume is the root disk: by default 80Gi of the provider's usual type, and none on OpenStack.
                                An empty size or type gets its default too.
                              properties:
                                encrypted:
                                  description: Encrypted determines if the volume
                                    should be encrypted.
                                  type: boolean
                                name:
                                  description: Name of the volume to make it referenceable.
                                  type: string
                                size:
                                  description: VolumeSize is the size of the volume.
                                  maxLength: 64
                                  pattern: ^([-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?)?$
                                  type: string
                                type:
                                  description: Type is the type of the volume.
                                  type: string
                              required:
                              - size
                              type: object
                            zones:
                              description: Zones are where the nodes run. Zones can
                                be added; one that is dropped stays on the Shoot.
                              items:
                                type: string
                              maxItems: 32
                              type: array
                          required:
                          - machine
                          - maximum
                          - minimum
                          type: object
                          x-kubernetes-validations:
                          - message: minimum must not be above maximum
                            rule: self.minimum <= self.maximum
                        maxItems: 100
                        type: array
                      controlPlaneConfig:
                        description: ControlPlaneConfig is kept for stored Runtimes
                          and has no effect.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      infrastructureConfig:
                        description: InfrastructureConfig is kept for stored Runtimes
                          and has no effect.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type:
                        description: Type names the cloud. Immutable.
                        enum:
                        - aws
                        - azure
                        - gcp
                        - openstack
                        - alicloud
                        - gdch
                        type: string
                        x-kubernetes-validations:
                        - message: the provider is immutable
                          rule: self == oldSelf
                      workers:
                        description: 'Workers holds exactly one pool: the main one,
                          which runs Kyma.'
                        items:
                          description: Worker is a Gardener worker pool whose name
                            is optional.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations are put on the pool's nodes.
                              maxProperties: 200
                              type: object
                            caBundle:
                              description: CABundle is installed on the pool's machines.
                              type: string
                            clusterAutoscaler:
                              description: ClusterAutoscaler tunes the pool's scaling.
                              properties:
                                maxNodeProvisionTime:
                                  description: MaxNodeProvisionTime defines how long
                                    CA waits for node to be provisioned.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownGpuUtilizationThreshold:
                                  description: ScaleDownGpuUtilizationThreshold defines
                                    the threshold in fraction (0.0 - 1.0) of gpu resources
                                    under which a node is being removed.
                                  type: number
                                scaleDownUnneededTime:
                                  description: ScaleDownUnneededTime defines how long
                                    a node should be unneeded before it is eligible
                                    for scale down.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownUnreadyTime:
                                  description: ScaleDownUnreadyTime defines how long
                                    an unready node should be unneeded before it is
                                    eligible for scale down.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownUtilizationThreshold:
                                  description: ScaleDownUtilizationThreshold defines
                                    the threshold in fraction (0.0 - 1.0) under which
                                    a node is being removed.
                                  type: number
                              type: object
                            controlPlane:
                              description: ControlPlane is Gardener's setting for
                                self-hosted Shoots.
                              properties:
                                backup:
                                  description: |-
                                    Backup holds the object store configuration for the backups of shoot (currently only etcd).
                                    If it is not specified, then there won't be any backups taken.
                                  properties:
                                    credentialsRef:
                                      description: |-
                                        CredentialsRef is reference to a resource holding the credentials used for
                                        authentication with the object store service where the backups are stored.
                                        Supported referenced resources are v1.Secrets and
                                        security.gardener.cloud/v1alpha1.WorkloadIdentity
                                      properties:
                                        apiVersion:
                                          description: API version of the referent.
                                          type: string
                                        fieldPath:
                                          description: |-
                                            If referring to a piece of an object instead of an entire object, this string
                                            should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                                            For example, if the object reference is to a container within a pod, this would take on a value like:
                                            "spec.containers{name}" (where "name" refers to the name of the container that triggered
                                            the event) or if no container name is specified "spec.containers[2]" (container with
                                            index 2 in this pod). This syntax is chosen only to have some well-defined way of
                                            referencing a part of an object.
                                          type: string
                                        kind:
                                          description: |-
                                            Kind of the referent.
                                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                                          type: string
                                        name:
                                          description: |-
                                            Name of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                                          type: string
                                        resourceVersion:
                                          description: |-
                                            Specific resourceVersion to which this reference is made, if any.
                                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                                          type: string
                                        uid:
                                          description: |-
                                            UID of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                                          type: string
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    provider:
                                      description: Provider is a provider name. This
                                        field is immutable.
                                      type: string
                                    providerConfig:
                                      description: ProviderConfig is the configuration
                                        passed to BackupBucket resource.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    region:
                                      description: Region is a region name. This field
                                        is immutable.
                                      type: string
                                  required:
                                  - provider
                                  type: object
                                exposure:
                                  description: Exposure holds the exposure configuration
                                    for the shoot (either `extension` or `dns` or
                                    omitted/empty).
                                  properties:
                                    dns:
                                      description: |-
                                        DNS specifies that this shoot will be exposed by DNS.
                                        Mutually exclusive with Extension.
                                      type: object
                                    extension:
                                      description: |-
                                        Extension holds the type and provider config of the exposure extension.
                                        Mutually exclusive with DNS.
                                      properties:
                                        providerConfig:
                                          description: ProviderConfig holds the extension
                                            specific configuration.
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type:
                                          description: |-
                                            Type defines the type of the extension exposure.
                                            Defaults to `.spec.provider.type`
                                          type: string
                                      type: object
                                  type: object
                                loadBalancerServices:
                                  description: LoadBalancerServices controls settings
                                    for the load balancer service of the istio ingress
                                    gateway.
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      description: Annotations is a map of annotations
                                        that will be injected/merged into the load
                                        balancer service object.
                                      type: object
                                    class:
                                      description: |-
                                        Class configures the Service.spec.loadBalancerClass field for the load balancer service.
                                        Note that changing the loadBalancerClass of existing LoadBalancer services is denied by Kubernetes.
                                      type: string
                                    externalTrafficPolicy:
                                      description: |-
                                        ExternalTrafficPolicy describes how nodes distribute service traffic they
                                        receive on one of the service's "externally-facing" addresses.
                                        Defaults to "Cluster".
                                      type: string
                                    proxyProtocol:
                                      description: |-
                                        ProxyProtocol controls whether ProxyProtocol is (optionally) allowed for the load balancer services.
                                        Defaults to nil, which is equivalent to not allowing ProxyProtocol.
                                      properties:
                                        allowed:
                                          description: |-
                                            Allowed controls whether the ProxyProtocol is optionally allowed for the load balancer services.
                                            This should only be enabled if the load balancer services are already using ProxyProtocol or will be reconfigured to use it soon.
                                            Until the load balancers are configured with ProxyProtocol, enabling this setting may allow clients to spoof their source IP addresses.
                                            The option allows a migration from non-ProxyProtocol to ProxyProtocol without downtime (depending on the infrastructure).
                                            Defaults to false.
                                          type: boolean
                                      required:
                                      - allowed
                                      type: object
                                  type: object
                              type: object
                            cri:
                              description: CRI selects the container runtimes, such
                                as gvisor.
                              properties:
                                containerRuntimes:
                                  description: ContainerRuntimes is the list of the
                                    required container runtimes supported for a worker
                                    pool.
                                  items:
                                    description: ContainerRuntime contains information
                                      about worker's available container runtime
                                    properties:
                                      providerConfig:
                                        description: ProviderConfig is the configuration
                                          passed to container runtime resource.
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type:
                                        description: Type is the type of the Container
                                          Runtime.
                                        type: string
                                    required:
                                    - type
                                    type: object
                                  type: array
                                name:
                                  description: The name of the CRI library. Supported
                                    values are `containerd`.
                                  type: string
                              required:
                              - name
                              type: object
                            dataVolumes:
                              description: DataVolumes are further disks.
                              items:
                                description: DataVolume contains information about
                                  a data volume.
                                properties:
                                  encrypted:
                                    description: Encrypted determines if the volume
                                      should be encrypted.
                                    type: boolean
                                  name:
                                    description: Name of the volume to make it referenceable.
                                    type: string
                                  size:
                                    description: VolumeSize is the size of the volume.
                                    maxLength: 64
                                    pattern: ^([-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?)?$
                                    type: string
                                  type:
                                    description: Type is the type of the volume.
                                    type: string
                                required:
                                - name
                                - size
                                type: object
                              maxItems: 64
                              type: array
                            kubeletDataVolumeName:
                              description: KubeletDataVolumeName names the data volume
                                that holds the kubelet's state.
                              type: string
                            kubernetes:
                              description: Kubernetes holds the pool's kubelet settings.
                              properties:
                                kubelet:
                                  description: |-
                                    Kubelet contains configuration settings for all kubelets of this worker pool.
                                    If set, all `spec.kubernetes.kubelet` settings will be overwritten for this worker pool (no merge of settings).
                                  properties:
                                    containerLogMaxFiles:
                                      description: Maximum number of container log
                                        files that can be present for a container.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    containerLogMaxSize:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: |-
                                        A quantity defines the maximum size of the container log file before it is rotated. For example: "5Mi" or "256Ki".
                                        Default: 100Mi
                                      maxLength: 64
                                      pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                      x-kubernetes-int-or-string: true
                                    cpuCFSQuota:
                                      description: CPUCFSQuota allows you to disable/enable
                                        CPU throttling for Pods.
                                      type: boolean
                                    cpuManagerPolicy:
                                      description: 'CPUManagerPolicy allows to set
                                        alternative CPU management policies (default:
                                        none).'
                                      type: string
                                    evictionHard:
                                      description: |-
                                        EvictionHard describes a set of eviction thresholds (e.g. memory.available<1Gi) that if met would trigger a Pod eviction.
                                        Default:
                                          memory.available:   "100Mi/1Gi/5%"
                                          nodefs.available:   "5%"
                                          nodefs.inodesFree:  "5%"
                                          imagefs.available:  "5%"
                                          imagefs.inodesFree: "5%"
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the threshold
                                            for the free disk space in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the threshold
                                            for the available inodes in the imagefs
                                            filesystem.
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the threshold
                                            for the free memory on the host server.
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the threshold
                                            for the free disk space in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the threshold
                                            for the available inodes in the nodefs
                                            filesystem.
                                          type: string
                                      type: object
                                    evictionMaxPodGracePeriod:
                                      description: |-
                                        EvictionMaxPodGracePeriod describes the maximum allowed grace period (in seconds) to use when terminating pods in response to a soft eviction threshold being met.
                                        Default: 90
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    evictionMinimumReclaim:
                                      description: |-
                                        EvictionMinimumReclaim configures the amount of resources below the configured eviction threshold that the kubelet attempts to reclaim whenever the kubelet observes resource pressure.
                                        Default: 0 for each resource
                                      properties:
                                        imageFSAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: ImageFSAvailable is the threshold
                                            for the disk space reclaim in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        imageFSInodesFree:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: ImageFSInodesFree is the threshold
                                            for the inodes reclaim in the imagefs
                                            filesystem.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        memoryAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: MemoryAvailable is the threshold
                                            for the memory reclaim on the host server.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        nodeFSAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: NodeFSAvailable is the threshold
                                            for the disk space reclaim in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        nodeFSInodesFree:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: NodeFSInodesFree is the threshold
                                            for the inodes reclaim in the nodefs filesystem.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    evictionPressureTransitionPeriod:
                                      description: |-
                                        EvictionPressureTransitionPeriod is the duration for which the kubelet has to wait before transitioning out of an eviction pressure condition.
                                        Default: 4m0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    evictionSoft:
                                      description: |-
                                        EvictionSoft describes a set of eviction thresholds (e.g. memory.available<1.5Gi) that if met over a corresponding grace period would trigger a Pod eviction.
                                        Default:
                                          memory.available:   "200Mi/1.5Gi/10%"
                                          nodefs.available:   "10%"
                                          nodefs.inodesFree:  "10%"
                                          imagefs.available:  "10%"
                                          imagefs.inodesFree: "10%"
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the threshold
                                            for the free disk space in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the threshold
                                            for the available inodes in the imagefs
                                            filesystem.
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the threshold
                                            for the free memory on the host server.
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the threshold
                                            for the free disk space in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the threshold
                                            for the available inodes in the nodefs
                                            filesystem.
                                          type: string
                                      type: object
                                    evictionSoftGracePeriod:
                                      description: |-
                                        EvictionSoftGracePeriod describes a set of eviction grace periods (e.g. memory.available=1m30s) that correspond to how long a soft eviction threshold must hold before triggering a Pod eviction.
                                        Default:
                                          memory.available:   1m30s
                                          nodefs.available:   1m30s
                                          nodefs.inodesFree:  1m30s
                                          imagefs.available:  1m30s
                                          imagefs.inodesFree: 1m30s
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the grace
                                            period for the ImageFSAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the grace
                                            period for the ImageFSInodesFree eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the grace
                                            period for the MemoryAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the grace
                                            period for the NodeFSAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the grace
                                            period for the NodeFSInodesFree eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                      type: object
                                    failSwapOn:
                                      description: FailSwapOn makes the Kubelet fail
                                        to start if swap is enabled on the node. (default
                                        true).
                                      type: boolean
                                    featureGates:
                                      additionalProperties:
                                        type: boolean
                                      description: FeatureGates contains information
                                        about enabled feature gates.
                                      type: object
                                    imageGCHighThresholdPercent:
                                      description: |-
                                        ImageGCHighThresholdPercent describes the percent of the disk usage which triggers image garbage collection.
                                        Default: 50
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    imageGCLowThresholdPercent:
                                      description: |-
                                        ImageGCLowThresholdPercent describes the percent of the disk to which garbage collection attempts to free.
                                        Default: 40
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    imageMaximumGCAge:
                                      description: |-
                                        ImageMaximumGCAge is the maximum age of an unused image before it can be garbage collected.
                                        Default: 0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    imageMinimumGCAge:
                                      description: |-
                                        ImageMinimumGCAge is the minimum age of an unused image before it can be garbage collected.
                                        Default: 2m0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    imagePullCredentialsVerificationPolicy:
                                      description: |-
                                        ImagePullCredentialsVerificationPolicy determines how credentials should be verified when pulling images that
                                        already exist on the node. It corresponds to the kubelet's `imagePullCredentialsVerificationPolicy` field and is only
                                        effective for Kubernetes versions >= 1.35. May be one of {"NeverVerify", "NeverVerifyPreloadedImages",
                                        "NeverVerifyAllowlistedImages", "AlwaysVerify"}. Defaults to "NeverVerifyPreloadedImages" (the kubelet default).
                                      type: string
                                    kubeReserved:
                                      description: |-
                                        KubeReserved is the configuration for resources reserved for kubernetes node components (mainly kubelet and container runtime).
                                        When updating these values, be aware that cgroup resizes may not succeed on active worker nodes. Look for the NodeAllocatableEnforced event to determine if the configuration was applied.
                                        Default: cpu=80m,memory=1Gi,pid=20k
                                      properties:
                                        cpu:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: CPU is the reserved cpu.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        ephemeralStorage:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: EphemeralStorage is the reserved
                                            ephemeral-storage.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        memory:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: Memory is the reserved memory.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        pid:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: PID is the reserved process-ids.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    maxParallelImagePulls:
                                      description: |-
                                        MaxParallelImagePulls describes the maximum number of image pulls in parallel. The value must be a positive number.
                                        This field cannot be set if SerializeImagePulls (pull one image at a time) is set to true.
                                        Setting it to nil means no limit.
                                        Default: nil
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    maxPods:
                                      description: |-
                                        MaxPods is the maximum number of Pods that are allowed by the Kubelet.
                                        Default: 110
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    memorySwap:
                                      description: MemorySwap configures swap memory
                                        available to container workloads.
                                      properties:
                                        swapBehavior:
                                          description: |-
                                            SwapBehavior configures swap memory available to container workloads. May be one of {"NoSwap", "LimitedSwap"}
                                            defaults to: LimitedSwap
                                          type: string
                                      type: object
                                    podPidsLimit:
                                      description: PodPIDsLimit is the maximum number
                                        of process IDs per pod allowed by the kubelet.
                                      format: int64
                                      type: integer
                                    preloadedImagesVerificationAllowlist:
                                      description: |-
                                        PreloadedImagesVerificationAllowlist specifies a list of images that are exempted from credential
                                        re-verification for the "NeverVerifyAllowlistedImages" ImagePullCredentialsVerificationPolicy. The list accepts a
                                        full path segment wildcard suffix "/*". Only image specs without an image tag or digest must be used. It
                                        corresponds to the kubelet's `preloadedImagesVerificationAllowlist` field and is only effective for Kubernetes versions
                                        >= 1.35.
                                      items:
                                        type: string
                                      type: array
                                    protectKernelDefaults:
                                      description: |-
                                        ProtectKernelDefaults ensures that the kernel tunables are equal to the kubelet defaults.
                                        Defaults to true.
                                      type: boolean
                                    registryBurst:
                                      description: |-
                                        RegistryBurst is the maximum size of bursty pulls, temporarily allows pulls to burst to this number,
                                        while still not exceeding registryPullQPS. The value must not be a negative number.
                                        Only used if registryPullQPS is greater than 0.
                                        Default: 10
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    registryPullQPS:
                                      description: |-
                                        RegistryPullQPS is the limit of registry pulls per second. The value must not be a negative number.
                                        Setting it to 0 means no limit.
                                        Default: 5
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    seccompDefault:
                                      description: SeccompDefault enables the use
                                        of `RuntimeDefault` as the default seccomp
                                        profile for all workloads.
                                      type: boolean
                                    serializeImagePulls:
                                      description: |-
                                        SerializeImagePulls describes whether the images are pulled one at a time.
                                        Default: true
                                      type: boolean
                                    singleProcessOOMKill:
                                      description: |-
                                        SingleProcessOOMKill, if true, will prevent the `memory.oom.group` flag from being set for container
                                        cgroups in cgroups v2. This causes processes in the container to be OOM killed individually instead of
                                        as a group. It means that if true, the behavior aligns with the behavior of cgroups v1.
                                      type: boolean
                                    streamingConnectionIdleTimeout:
                                      description: |-
                                        StreamingConnectionIdleTimeout is the maximum time a streaming connection can be idle before the connection is automatically closed.
                                        This field cannot be set lower than "30s" or greater than "4h".
                                        Default: "5m".
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                  type: object
                                version:
                                  description: |-
                                    Version is the semantic Kubernetes version to use for the Kubelet in this Worker Group.
                                    If not specified the kubelet version is derived from the global shoot cluster kubernetes version.
                                    version must be equal or lower than the version of the shoot kubernetes version.
                                    Only one minor version difference to other worker groups and global kubernetes version is allowed.
                                  type: string
                              type: object
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels are put on the pool's nodes.
                              maxProperties: 200
                              type: object
                            machine:
                              description: Machine holds the machine type and the
                                image, which defaults to the operator's configuration.
                              properties:
                                architecture:
                                  description: Architecture is CPU architecture of
                                    machines in this worker pool.
                                  type: string
                                image:
                                  description: |-
                                    Image holds information about the machine image to use for all nodes of this pool. It will default to the
                                    latest version of the first image stated in the referenced CloudProfile if no value has been provided.
                                  properties:
                                    name:
                                      description: Name is the name of the image.
                                      type: string
                                    providerConfig:
                                      description: ProviderConfig is the shoot's individual
                                        configuration passed to an extension resource.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    version:
                                      description: |-
                                        Version is the version of the shoot's image.
                                        If version is not provided, it will be defaulted to the latest version from the CloudProfile.
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type:
                                  description: Type is the machine type of the worker
                                    group.
                                  type: string
                              required:
                              - type
                              type: object
                            machineControllerManager:
                              description: MachineControllerManagerSettings tunes
                                how nodes are drained and replaced.
                              properties:
                                autoPreserveFailedMachineMax:
                                  description: |-
                                    AutoPreserveFailedMachineMax is the maximum number of machines that can be auto-preserved by MCM for the worker pool.
                                    This value is distributed across zones like Minimum and Maximum.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                disableHealthTimeout:
                                  description: |-
                                    DisableHealthTimeout if set to true, health timeout will be ignored. Leading to machine never being declared failed.
                                    This is intended to be used only for in-place updates.
                                  type: boolean
                                inPlaceUpdateTimeout:
                                  description: MachineInPlaceUpdateTimeout is the
                                    timeout after which in-place update is declared
                                    failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineCreationTimeout:
                                  description: MachineCreationTimeout is the period
                                    after which creation of the machine is declared
                                    failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineDrainTimeout:
                                  description: MachineDrainTimeout is the period after
                                    which machine is forcefully deleted.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineHealthTimeout:
                                  description: MachineHealthTimeout is the period
                                    after which machine is declared failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machinePreserveTimeout:
                                  description: |-
                                    MachinePreserveTimeout defines the duration after which machine preservation is disabled.
                                    If preservation is disabled while the machine is in the Failed phase, the machine transitions
                                    to the Terminating phase. For machines in any other phase, disabling preservation does not
                                    alter the current phase, and normal behavior and phase transitions continue as usual.
                                    However, the Cluster Autoscaler (CA) may scale down the machine if required.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                maxEvictRetries:
                                  description: MaxEvictRetries are the number of eviction
                                    retries on a pod after which drain is declared
                                    failed, and forceful deletion is triggered.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                nodeConditions:
                                  description: NodeConditions are the set of conditions
                                    if set to true for the period of MachineHealthTimeout,
                                    machine will be declared failed.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            maxSurge:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxSurge is how many extra nodes an update
                                may add.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            maxUnavailable:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxUnavailable is how many nodes an update
                                may take away.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            maximum:
                              description: Maximum is the most nodes that the pool
                                scales to.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            minimum:
                              description: Minimum is the fewest nodes that the pool
                                scales to.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            name:
                              description: Name identifies the pool, cpu-worker-0
                                by default. A new name is a new pool.
                              maxLength: 63
                              type: string
                            priority:
                              description: Priority orders the pools for scaling up.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            providerConfig:
                              description: ProviderConfig is the provider's WorkerConfig.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            sysctls:
                              additionalProperties:
                                type: string
                              description: Sysctls are kernel settings of the pool's
                                machines.
                              maxProperties: 200
                              type: object
                            systemComponents:
                              description: SystemComponents says whether system pods
                                may run on the pool.
                              properties:
                                allow:
                                  description: Allow determines whether the pool should
                                    be allowed to host system components or not (defaults
                                    to true)
                                  type: boolean
                              required:
                              - allow
                              type: object
                            taints:
                              description: Taints are put on the pool's nodes.
                              items:
                                description: |-
                                  The node this Taint is attached to has the "effect" on
                                  any pod that does not tolerate the Taint.
                                properties:
                                  effect:
                                    description: |-
                                      Required. The effect of the taint on pods
                                      that do not tolerate the taint.
                                      Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                                    type: string
                                  key:
                                    description: Required. The taint key to be applied
                                      to a node.
                                    type: string
                                  timeAdded:
                                    description: TimeAdded represents the time at
                                      which the taint was added.
                                    format: date-time
                                    maxItems: 0
                                    minItems: 1
                                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                                    type: string
                                  value:
                                    description: The taint value corresponding to
                                      the taint key.
                                    type: string
                                required:
                                - effect
                                - key
                                type: object
                              maxItems: 200
                              type: array
                            updateStrategy:
                              description: UpdateStrategy says how machines are updated.
                              type: string
                            volume:
                              description: |-
                                Volume is the root disk: by default 80Gi of the provider's usual type, and none on OpenStack.
                                An empty size or type gets its default too.
                              properties:
                                encrypted:
                                  description: Encrypted determines if the volume
                                    should be encrypted.
                                  type: boolean
                                name:
                                  description: Name of the volume to make it referenceable.
                                  type: string
                                size:
                                  description: VolumeSize is the size of the volume.
                                  maxLength: 64
                                  pattern: ^([-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?)?$
                                  type: string
                                type:
                                  description: Type is the type of the volume.
                                  type: string
                              required:
                              - size
                              type: object
                            zones:
                              description: Zones are where the nodes run. Zones can
                                be added; one that is dropped stays on the Shoot.
                              items:
                                type: string
                              maxItems: 32
                              type: array
                          required:
                          - machine
                          - maximum
                          - minimum
                          type: object
                          x-kubernetes-validations:
                          - message: minimum must not be above maximum
                            rule: self.minimum <= self.maximum
                        maxItems: 1
                        minItems: 1
                        type: array
                    required:
                    - type
                    - workers
                    type: object
                  purpose:
                    description: Purpose is Gardener's class of the cluster, evaluation
                      by default. Only production gets the region's maintenance window.
                    type: string
                  region:
                    description: Region is the provider's region. Immutable.
                    maxLength: 63
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: the region is immutable
                      rule: self == oldSelf
                  secretBindingName:
                    description: SecretBindingName names the binding of the cloud
                      account in the garden.
                    minLength: 1
                    type: string
                required:
                - name
                - networking
                - provider
                - region
                - secretBindingName
                type: object
            required:
            - shoot
            type: object
          status:
            description: RuntimeStatus is what the operator last saw.
            properties:
              auditLogCR:
                description: AuditLogCR names the dedicated AuditLog in use.
                type: string
              checkpoint:
                description: Checkpoint is what the Runtime controller must not forget
                  in a restart. It is of no use to other readers.
                properties:
                  baseline:
                    description: Baseline is the last-applied record while the Shoot
                      has no complete one for this Runtime.
                    type: string
                  caRotation:
                    description: CARotation is there while a requested rotation of
                      the cluster's certificate authorities is under way.
                    properties:
                      after:
                        description: After is when the last rotation before the request
                          began, if there was one.
                        format: date-time
                        maxItems: 0
                        minItems: 1
                        pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                        type: string
                      token:
                        description: Token is the request's, if it has one.
                        type: string
                    type: object
                  cluster:
                    additionalProperties:
                      type: string
                    description: Cluster holds the records of an earlier release,
                      as <generation>/<hash>, until inCluster has them.
                    type: object
                  failedBeforeRestore:
                    description: FailedBeforeRestore is the serial number of an operation
                      that had failed when the Runtime was restored. Only a person
                      retries it.
                    format: int64
                    type: integer
                  operation:
                    description: Operation is the serial number of the operator's
                      last Shoot operation that succeeded.
                    format: int64
                    type: integer
                  sharedTenant:
                    description: SharedTenant is the shared login tenant that the
                      cluster was given, as JSON. It is empty if the Runtime has logins
                      of its own.
                    type: string
                  sharedTenantSerial:
                    description: SharedTenantSerial counts the changes of that tenant,
                      so that a restored checkpoint cannot undo one.
                    format: int64
                    type: integer
                  shootUID:
                    description: ShootUID names the Shoot that the checkpoint is about.
                    type: string
                  uid:
                    description: UID is the Runtime's. A copy that is restored from
                      a backup has another, which voids the checkpoint.
                    type: string
                  unansweredCreate:
                    description: UnansweredCreate is when a request to create the
                      Shoot got no answer. Gardener may still carry it out.
                    format: date-time
                    maxItems: 0
                    minItems: 1
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                required:
                - uid
                type: object
              conditions:
                description: Conditions explain the state. Ready carries the reason
                  and the message that matter most.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              copy:
                description: Copy says how the Runtime relates to its copy in the
                  garden.
                properties:
                  accepted:
                    description: Accepted is a digest of what the garden held when
                      a person last chose this Runtime over it.
                    type: string
                  aheadOfCopy:
                    description: AheadOfCopy says that the Runtime was restored from
                      a backup which had changes that were still to be copied.
                    type: boolean
                  outdated:
                    description: Outdated says why the Runtime may be older than its
                      cluster. Later edits do not clear it.
                    type: string
                  revisions:
                    description: Revisions are those that the Runtime has had since
                      then, the oldest first. Each is here before it is copied.
                    items:
                      description: Revision stands for what a Runtime asks of its
                        cluster at one time.
                      properties:
                        digest:
                          description: Digest covers the name, the spec, Kyma's labels
                            and the audit policy.
                          type: string
                        protected:
                          description: Protected says that the Runtime has deletion
                            protection.
                          type: boolean
                        suspended:
                          description: Suspended says that it is suspended.
                          type: boolean
                      required:
                      - digest
                      type: object
                    type: array
                  serial:
                    description: Serial is that of the latest copy which the Runtime
                      is known to continue.
                    format: int64
                    type: integer
                  shootUID:
                    description: ShootUID names the Shoot that Serial is about.
                    type: string
                  uid:
                    description: UID is the Runtime's.
                    type: string
                required:
                - uid
                type: object
              deletion:
                description: Deletion is what the guards remember once the Runtime
                  is deleted.
                properties:
                  confirmedInManifest:
                    description: |-
                      ConfirmedInManifest says that the manifest which was last applied before the deletion had confirm-deletion.
                      Applying it again confirms nothing.
                    type: boolean
                  heldByBrake:
                    description: HeldByBrake stays true until a person releases the
                      brake or confirms the deletion.
                    type: boolean
                  phase:
                    description: Phase is Starting or Started, and absent while the
                      cluster can be rescued.
                    type: string
                  protected:
                    description: Protected stays true until the annotation deletion-protection
                      says "false".
                    type: boolean
                  uid:
                    description: UID is the Runtime's.
                    type: string
                required:
                - uid
                type: object
              differences:
                description: Differences says what a forced update would change. It
                  is absent while nothing differs.
                properties:
                  count:
                    description: Count is how many fields differ.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  deletesPool:
                    description: DeletesPool says that one of them is a pool which
                      would be deleted.
                    type: boolean
                  digest:
                    description: Digest stands for all the fields and their new values.
                    type: string
                  fields:
                    description: Fields has the paths of the first 20, each cut at
                      300 bytes.
                    items:
                      type: string
                    type: array
                  observedGeneration:
                    description: ObservedGeneration is the Runtime's generation that
                      they were worked out for.
                    format: int64
                    type: integer
                  rollsNodes:
                    description: RollsNodes says that Gardener would replace nodes
                      for one of them.
                    type: boolean
                required:
                - count
                - digest
                - fields
                - observedGeneration
                type: object
              editors:
                description: Editors are the field managers that have edited the spec
                  since the Runtime was last Ready, at most 10. The history names
                  them.
                items:
                  type: string
                type: array
              events:
                description: 'Events has what else has happened: the last 10 of each
                  kind, the oldest first.'
                items:
                  description: HistoryEvent is something other than an operation that
                    has happened to a Runtime or its cluster.
                  properties:
                    by:
                      description: By is the user whom kimctl has noted, or else the
                        field manager. It is absent if neither is known.
                      type: string
                    changes:
                      description: Changes lists the fields of an edit, or the logins
                        whose settings have changed.
                      type: string
                    kind:
                      description: Kind is Administrators, Logins, Health, Suspension,
                        Protection, Hold, Deletion or ShootEdit.
                      type: string
                    message:
                      description: Message says more, in up to 300 bytes.
                      type: string
                    new:
                      description: New is the health or the hold afterwards, or lists
                        the administrators or logins that were added.
                      type: string
                    old:
                      description: Old is the health or the hold before, or lists
                        the administrators or logins that were removed.
                      type: string
                    reason:
                      description: Reason is what that user has given with --reason.
                      type: string
                    repair:
                      description: Repair says that the operator has put back what
                        somebody had changed inside the cluster.
                      type: boolean
                    time:
                      description: Time is when the operator has done or seen it.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    values:
                      description: Values has the old and the new value of those fields
                        for which both are short and no secret.
                      items:
                        description: ValueChange is what an edit has done to one field.
                        properties:
                          field:
                            description: Field is the path, such as spec.provider.workers[batch].maximum.
                            type: string
                          new:
                            description: New is JSON, and absent if the field was
                              removed.
                            type: string
                          old:
                            description: Old is JSON, and absent if the field was
                              not set.
                            type: string
                        required:
                        - field
                        type: object
                      type: array
                  required:
                  - kind
                  - time
                  type: object
                type: array
              history:
                description: History has the last 20 operations on the Shoot, the
                  oldest first.
                items:
                  description: Operation is an entry of a Runtime's history.
                  properties:
                    by:
                      description: By is the user whom kimctl has noted, or else the
                        field manager. It is absent if neither is known.
                      type: string
                    cause:
                      description: Cause is Create, Spec, Force, Rollout, Retry, Reconcile,
                        Reload, RotateCA, Maintenance or Gardener.
                      type: string
                    changes:
                      description: Changes lists the changed fields without their
                        values, or has Gardener's words. It is cut at 300 bytes.
                      type: string
                    endTime:
                      description: EndTime is absent while the operation runs, or
                        if it is not known.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    message:
                      description: Message is Gardener's error, cut at 300 bytes.
                      type: string
                    overrides:
                      description: Overrides lists the kept fields that it has changed,
                        because an edit of the Runtime asked for that.
                      items:
                        type: string
                      type: array
                    reason:
                      description: Reason is what that user has given with --reason.
                      type: string
                    result:
                      description: Result is Succeeded, Failed or Superseded, and
                        absent while the operation runs.
                      type: string
                    rollout:
                      description: Rollout names the RuntimeRollout, if that is the
                        cause.
                      type: string
                    serial:
                      description: Serial counts the operator's own operations on
                        the Shoot.
                      format: int64
                      type: integer
                    startTime:
                      description: StartTime is when the Shoot was written.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    values:
                      description: Values has the old and the new value of those fields
                        for which both are short and no secret.
                      items:
                        description: ValueChange is what an edit has done to one field.
                        properties:
                          field:
                            description: Field is the path, such as spec.provider.workers[batch].maximum.
                            type: string
                          new:
                            description: New is JSON, and absent if the field was
                              removed.
                            type: string
                          old:
                            description: Old is JSON, and absent if the field was
                              not set.
                            type: string
                        required:
                        - field
                        type: object
                      type: array
                  required:
                  - cause
                  - startTime
                  type: object
                type: array
              inCluster:
                additionalProperties:
                  description: TaskRecord says how a task last ended.
                  properties:
                    generation:
                      description: Generation is the Runtime's.
                      format: int64
                      type: integer
                    hash:
                      description: Hash stands for the content that the task was to
                        put in place.
                      type: string
                    lastError:
                      description: LastError says why that content is not in place.
                        It is absent after a success.
                      properties:
                        message:
                          description: Message names the cause.
                          type: string
                        reason:
                          description: Reason is one of those of the Runtime's conditions.
                          type: string
                        terminal:
                          description: Terminal says that somebody has to correct
                            something first.
                          type: boolean
                      required:
                      - message
                      - reason
                      type: object
                    listed:
                      description: |-
                        Listed has a digest of each administrator or login that the Runtime has listed since the task last succeeded.
                        One that the Runtime no longer lists was removed by an edit.
                      type: string
                    sharedTenant:
                      description: SharedTenant is the shared login tenant that was
                        found in the cluster when no record named it, as JSON.
                      type: string
                    shootUID:
                      description: ShootUID names the cluster. It is empty if the
                        garden could not be asked.
                      type: string
                    uid:
                      description: UID is the Runtime's. A status that is restored
                        from a backup says nothing about the cluster as it is now.
                      type: string
                  type: object
                description: InCluster says how each task inside the cluster last
                  ended.
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation that state speaks
                  of.
                format: int64
                type: integer
              provisioningCompleted:
                description: ProvisioningCompleted is true once the Runtime has been
                  Ready.
                type: boolean
              servedRequests:
                description: ServedRequests echoes the last 20 served tokens of each
                  request, the oldest first.
                items:
                  description: ServedRequest is a request with a token that the operator
                    has served.
                  properties:
                    annotation:
                      description: Annotation is the request.
                      type: string
                    token:
                      description: Token is its value, cut at 128 bytes.
                      type: string
                  required:
                  - annotation
                  - token
                  type: object
                type: array
              shoot:
                description: Shoot says where and how the cluster runs.
                properties:
                  apiServerURLs:
                    description: APIServerURLs has the one that customers use first.
                    items:
                      type: string
                    type: array
                  cloudProfile:
                    description: CloudProfile offers the versions. A NamespacedCloudProfile
                      is written as NAMESPACE/NAME.
                    type: string
                  conditions:
                    description: Conditions are Gardener's health conditions.
                    items:
                      description: HealthCondition is one of a Shoot's conditions
                        or constraints, without its times.
                      properties:
                        codes:
                          description: Codes are Gardener's error codes.
                          items:
                            description: ErrorCode is a string alias.
                            type: string
                          type: array
                        message:
                          description: Message is the one that the condition had when
                            its status, reason or codes last changed.
                          type: string
                        reason:
                          description: Reason is left out while the condition is true.
                          type: string
                        status:
                          description: Status is True, False, Progressing or Unknown.
                          type: string
                        type:
                          description: Type is Gardener's.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    type: array
                  constraints:
                    description: Constraints are those of Gardener's that are false.
                    items:
                      description: HealthCondition is one of a Shoot's conditions
                        or constraints, without its times.
                      properties:
                        codes:
                          description: Codes are Gardener's error codes.
                          items:
                            description: ErrorCode is a string alias.
                            type: string
                          type: array
                        message:
                          description: Message is the one that the condition had when
                            its status, reason or codes last changed.
                          type: string
                        reason:
                          description: Reason is left out while the condition is true.
                          type: string
                        status:
                          description: Status is True, False, Progressing or Unknown.
                          type: string
                        type:
                          description: Type is Gardener's.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    type: array
                  customerError:
                    description: CustomerError says that a condition or the last operation
                      has a code for something that the customer has put in the cluster,
                      such as a webhook.
                    type: boolean
                  domain:
                    description: Domain is the cluster's own.
                    type: string
                  health:
                    description: Health is Unhealthy, Unknown, Progressing, Healthy,
                      Hibernated, Migrating or Deleting. It is empty until Gardener
                      has checked the cluster.
                    type: string
                  healthUpdateTime:
                    description: HealthUpdateTime is when they last changed here.
                      They change at most once in 30 seconds.
                    format: date-time
                    maxItems: 0
                    minItems: 1
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                  hibernated:
                    description: Hibernated is true while the cluster sleeps.
                    type: boolean
                  ignored:
                    description: Ignored says that an annotation on the Shoot tells
                      the gardenlet to leave it alone.
                    type: boolean
                  images:
                    description: Images are those of the pools in that operation,
                      each once.
                    items:
                      description: Image is a machine image.
                      properties:
                        addedByHand:
                          description: AddedByHand says that the Runtime has none
                            of those pools.
                          type: boolean
                        kubelets:
                          description: Kubelets are the Kubernetes versions of those
                            pools.
                          items:
                            type: string
                          type: array
                        name:
                          description: Name is the operating system's.
                          type: string
                        requires:
                          description: Requires lists the architectures and the additional
                            container runtimes of the pools that run it.
                          items:
                            type: string
                          type: array
                        version:
                          description: Version includes the flavour.
                          type: string
                      required:
                      - name
                      - version
                      type: object
                    type: array
                  kubernetesVersion:
                    description: KubernetesVersion is that of Gardener's last successful
                      operation. The spec may ask for another.
                    type: string
                  maintenanceError:
                    description: MaintenanceError is why Gardener's last maintenance
                      has failed, if it has.
                    type: string
                  observedGeneration:
                    description: ObservedGeneration is the Shoot's generation in Gardener's
                      last successful operation. A later one for the same generation
                      is routine.
                    format: int64
                    type: integer
                  poolKubernetesVersions:
                    description: PoolKubernetesVersions are those that pools had of
                      their own in that operation, each once.
                    items:
                      type: string
                    type: array
                  seed:
                    description: Seed hosts the control plane.
                    type: string
                  technicalID:
                    description: TechnicalID is the namespace of the control plane,
                      such as shoot--kyma--c-1a2b3c4.
                    type: string
                type: object
              shootLastErrors:
                description: ShootLastErrors are the errors of that operation.
                items:
                  description: LastError indicates the last occurred error for an
                    operation on a resource.
                  properties:
                    codes:
                      description: Well-defined error codes of the last error(s).
                      items:
                        description: ErrorCode is a string alias.
                        type: string
                      type: array
                    description:
                      description: A human readable message indicating details about
                        the last error.
                      type: string
                    lastUpdateTime:
                      description: Last time the error was reported
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    taskID:
                      description: ID of the task which caused this last error
                      type: string
                  required:
                  - description
                  type: object
                type: array
              shootLastOperation:
                description: ShootLastOperation is Gardener's latest operation on
                  the Shoot. A routine reconcile shows here only if it meets an error.
                properties:
                  description:
                    description: A human readable message indicating details about
                      the last operation.
                    type: string
                  lastUpdateTime:
                    description: Last time the operation state transitioned from one
                      to another.
                    format: date-time
                    maxItems: 0
                    minItems: 1
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                  progress:
                    description: The progress in percentage (0-100) of the last operation.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  state:
                    description: Status of the last operation, one of Aborted, Processing,
                      Succeeded, Error, Failed.
                    type: string
                  type:
                    description: Type of the last operation, one of Create, Reconcile,
                      Delete, Migrate, Restore.
                    type: string
                required:
                - description
                - lastUpdateTime
                - progress
                - state
                - type
                type: object
              state:
                description: State is Ready once the cluster, its kubeconfig and its
                  administrators work as asked.
                enum:
                - Pending
                - Ready
                - Failed
                - Terminating
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.state
    - jsonPath: .spec.shoot.provider.type
    - jsonPath: .spec.shoot.name
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .spec.shoot.provider.type
      name: Provider
      type: string
    - jsonPath: .spec.shoot.region
      name: Region
      type: string
    - jsonPath: .spec.shoot.name
      name: Shoot
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .metadata.labels.kyma-project\.io/runtime-id
      name: Runtime-ID
      priority: 1
      type: string
    - jsonPath: .status.shootLastOperation.progress
      name: Progress
      priority: 1
      type: integer
    - jsonPath: .status.conditions[?(@.type=="ShootInSync")].status
      name: In-Sync
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: 'Runtime asks for a Kyma cluster: a Gardener Shoot, its kubeconfig
          and its administrators.'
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
            description: RuntimeSpec is the cluster that is asked for.
            properties:
              auditLogAccessEnabled:
                description: AuditLogAccessEnabled asks for an audit log tenant of
                  the cluster's own. Clearing it later does not go back.
                type: boolean
              imageRegistryCache:
                description: ImageRegistryCache lists pull-through caches. The operator
                  fills it from the cluster's RegistryCacheConfigs.
                items:
                  description: ImageRegistryCache mirrors one RegistryCacheConfig
                    of the cluster.
                  properties:
                    config:
                      description: Config is the RegistryCacheConfig's spec.
                      properties:
                        garbageCollection:
                          description: GarbageCollection says how long images are
                            kept.
                          properties:
                            ttl:
                              allOf:
                              - pattern: ^[^-]
                              default: 168h
                              description: TTL is how long an image is kept; 0s is
                                for ever.
                              pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                              type: string
                          type: object
                        http:
                          description: HTTP configures the cache's own server.
                          properties:
                            tls:
                              description: TLS serves the cache over https.
                              type: boolean
                          type: object
                        proxy:
                          description: Proxy is used to reach the registry.
                          properties:
                            httpProxy:
                              description: HTTPProxy is the proxy for http.
                              type: string
                            httpsProxy:
                              description: HTTPSProxy is the proxy for https.
                              type: string
                          type: object
                        remoteURL:
                          description: RemoteURL is where the registry is reached,
                            if not at https://<upstream>.
                          type: string
                        secretReferenceName:
                          description: SecretReferenceName names the Secret in the
                            cluster that holds the registry's credentials.
                          type: string
                        upstream:
                          description: Upstream is the registry's host, with an optional
                            port.
                          type: string
                        volume:
                          description: Volume is the cache's disk.
                          properties:
                            size:
                              anyOf:
                              - type: integer
                              - type: string
                              default: 10Gi
                              description: Size of the disk.
                              maxLength: 64
                              pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                              x-kubernetes-int-or-string: true
                            storageClassName:
                              description: StorageClassName of the disk.
                              type: string
                          type: object
                      required:
                      - upstream
                      type: object
                    name:
                      description: Name of the RegistryCacheConfig.
                      type: string
                    namespace:
                      description: Namespace of the RegistryCacheConfig and of its
                        Secret.
                      type: string
                    uid:
                      description: UID of the RegistryCacheConfig.
                      type: string
                  required:
                  - config
                  - name
                  - namespace
                  - uid
                  type: object
                maxItems: 100
                type: array
              security:
                description: Security says who administers the cluster and which traffic
                  is filtered.
                properties:
                  administrators:
                    description: Administrators are the users who are bound to cluster-admin.
                      Empty names are skipped.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 1000
                    type: array
                  networking:
                    description: Networking holds the network filter.
                    properties:
                      filter:
                        description: Filter blocks traffic with embargoed networks.
                        properties:
                          egress:
                            description: Egress blocks outgoing traffic.
                            properties:
                              enabled:
                                description: Enabled turns the filter on.
                                type: boolean
                            type: object
                          ingress:
                            description: Ingress blocks incoming traffic too. It needs
                              egress.
                            properties:
                              enabled:
                                description: Enabled turns the filter on.
                                type: boolean
                            type: object
                        type: object
                    type: object
                type: object
              shoot:
                description: Shoot describes the Gardener cluster.
                properties:
                  controlPlane:
                    description: ControlPlane holds the failure tolerance, which can
                      be set once.
                    properties:
                      highAvailability:
                        description: |-
                          HighAvailability holds the configuration settings for high availability of the
                          control plane of a shoot.
                        properties:
                          failureTolerance:
                            description: FailureTolerance holds information about
                              failure tolerance level of a highly available resource.
                            properties:
                              type:
                                description: Type specifies the type of failure that
                                  the highly available resource can tolerate
                                type: string
                            required:
                            - type
                            type: object
                        required:
                        - failureTolerance
                        type: object
                      zones:
                        description: |-
                          Zones is a list of availability zones in which the control plane components should be placed.
                          Requires the referenced CloudProfile to have spec.controlPlane.allowZonePinning set to true.
                          This field is immutable once set.
                        items:
                          type: string
                        type: array
                    type: object
                  enableNvidiaOpenshell:
                    description: EnableNvidiaOpenshell turns on the NVIDIA OpenShell
                      extension.
                    type: boolean
                  enforceSeedLocation:
                    description: EnforceSeedLocation keeps the control plane in the
                      cluster's own region. It counts at creation only.
                    type: boolean
                  kubernetes:
                    description: Kubernetes holds the version and the logins.
                    properties:
                      kubeAPIServer:
                        description: KubeAPIServer says who can reach the API server
                          and log in.
                        properties:
                          acl:
                            description: ACL restricts the addresses that can reach
                              the API server.
                            properties:
                              allowedCIDRs:
                                description: AllowedCIDRs may connect, beside the
                                  operators and KCP. Empty means everyone.
                                items:
                                  maxLength: 43
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a CIDR such as 198.51.100.0/24
                                    rule: isCIDR(self)
                                maxItems: 1000
                                type: array
                            type: object
                          additionalOidcConfig:
                            description: |-
                              AdditionalOidcConfig lists further logins. An empty list means none. An absent list, or one
                              whose entries are all empty, means the shared tenant.
                            items:
                              description: AdditionalOIDCConfig is a login beside
                                the main one. An entry with no field set is skipped.
                              properties:
                                caBundle:
                                  description: CABundle holds the PEM certificates
                                    that the provider's own certificate is checked
                                    against.
                                  type: string
                                clientAuthentication:
                                  description: ClientAuthentication is kept for stored
                                    Runtimes and has no effect.
                                  properties:
                                    extraConfig:
                                      additionalProperties:
                                        type: string
                                      description: ExtraConfig has no effect.
                                      type: object
                                    secret:
                                      description: Secret has no effect.
                                      type: string
                                  type: object
                                clientID:
                                  description: ClientID is the audience that tokens
                                    must have.
                                  maxLength: 1024
                                  type: string
                                groupsClaim:
                                  description: GroupsClaim is the claim that holds
                                    the user's groups.
                                  type: string
                                groupsPrefix:
                                  description: GroupsPrefix is put before each group.
                                    In the main login, "-" is a prefix like any other.
                                  type: string
                                issuerURL:
                                  description: IssuerURL is the provider's https address,
                                    without user information, a query or a fragment.
                                  maxLength: 2048
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be a URL that starts with https://
                                      and has no user information, query or fragment
                                    rule: size(self) == 0 || isURL(self) && self.matches(r'^https://[^/?#@
                                      :][^/?#@ ]*(/[^?# ]*)?$')
                                jwks:
                                  description: JWKS holds the provider's public keys,
                                    for a provider that the cluster cannot reach.
                                  pattern: ^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$
                                  type: string
                                requiredClaims:
                                  additionalProperties:
                                    type: string
                                  description: RequiredClaims must be in every token,
                                    with these values.
                                  maxProperties: 100
                                  type: object
                                signingAlgs:
                                  description: SigningAlgs are the accepted signature
                                    algorithms. The main login accepts all that Kubernetes
                                    does.
                                  items:
                                    type: string
                                  maxItems: 32
                                  type: array
                                usernameClaim:
                                  description: UsernameClaim is the claim that holds
                                    the user's name, sub by default.
                                  type: string
                                usernamePrefix:
                                  description: |-
                                    UsernamePrefix is put before the user's name. In the main login, "-" is a prefix like any other, so ada
                                    becomes -ada; leave it empty for none. In an additional login, "-" means none.
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: an additional OIDC entry needs both clientID
                                  and issuerURL
                                rule: has(self.clientID) && size(self.clientID) >
                                  0 && has(self.issuerURL) && size(self.issuerURL)
                                  > 0 || (!has(self.clientID) || size(self.clientID)
                                  == 0) && (!has(self.issuerURL) || size(self.issuerURL)
                                  == 0) && (!has(self.usernameClaim) || size(self.usernameClaim)
                                  == 0) && (!has(self.usernamePrefix) || size(self.usernamePrefix)
                                  == 0) && (!has(self.groupsClaim) || size(self.groupsClaim)
                                  == 0) && (!has(self.groupsPrefix) || size(self.groupsPrefix)
                                  == 0) && (!has(self.signingAlgs) || size(self.signingAlgs)
                                  == 0) && (!has(self.requiredClaims) || size(self.requiredClaims)
                                  == 0) && (!has(self.caBundle) || size(self.caBundle)
                                  == 0) && (!has(self.jwks) || size(self.jwks) ==
                                  0)
                            maxItems: 100
                            type: array
                          oidcConfig:
                            description: OidcConfig is the main login. Without both
                              issuerURL and clientID, the operators' login is used.
                            properties:
                              caBundle:
                                description: CABundle holds the PEM certificates that
                                  the provider's own certificate is checked against.
                                type: string
                              clientAuthentication:
                                description: ClientAuthentication is kept for stored
                                  Runtimes and has no effect.
                                properties:
                                  extraConfig:
                                    additionalProperties:
                                      type: string
                                    description: ExtraConfig has no effect.
                                    type: object
                                  secret:
                                    description: Secret has no effect.
                                    type: string
                                type: object
                              clientID:
                                description: ClientID is the audience that tokens
                                  must have.
                                maxLength: 1024
                                type: string
                              groupsClaim:
                                description: GroupsClaim is the claim that holds the
                                  user's groups.
                                type: string
                              groupsPrefix:
                                description: GroupsPrefix is put before each group.
                                  In the main login, "-" is a prefix like any other.
                                type: string
                              issuerURL:
                                description: IssuerURL is the provider's https address,
                                  without user information, a query or a fragment.
                                maxLength: 2048
                                type: string
                                x-kubernetes-validations:
                                - message: must be a URL that starts with https://
                                    and has no user information, query or fragment
                                  rule: size(self) == 0 || isURL(self) && self.matches(r'^https://[^/?#@
                                    :][^/?#@ ]*(/[^?# ]*)?$')
                              requiredClaims:
                                additionalProperties:
                                  type: string
                                description: RequiredClaims must be in every token,
                                  with these values.
                                maxProperties: 100
                                type: object
                              signingAlgs:
                                description: SigningAlgs are the accepted signature
                                  algorithms. The main login accepts all that Kubernetes
                                  does.
                                items:
                                  type: string
                                maxItems: 32
                                type: array
                              usernameClaim:
                                description: UsernameClaim is the claim that holds
                                  the user's name, sub by default.
                                type: string
                              usernamePrefix:
                                description: |-
                                  UsernamePrefix is put before the user's name. In the main login, "-" is a prefix like any other, so ada
                                  becomes -ada; leave it empty for none. In an additional login, "-" means none.
                                type: string
                            type: object
                        type: object
                      version:
                        description: Version defaults to the operator's configuration.
                          It can only rise.
                        maxLength: 63
                        type: string
                    type: object
                  licenceType:
                    description: LicenceType is recorded as an annotation of the Shoot.
                    type: string
                  name:
                    description: Name of the Shoot. Immutable.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                    x-kubernetes-validations:
                    - message: the Shoot's name is immutable
                      rule: self == oldSelf
                  networking:
                    description: Networking holds the address ranges.
                    properties:
                      dualStack:
                        description: DualStack adds IPv6 on aws and gcp. It counts
                          at creation only.
                        type: boolean
                      nodes:
                        description: Nodes is the range that the zones' subnets are
                          cut from. Immutable.
                        maxLength: 43
                        type: string
                        x-kubernetes-validations:
                        - message: must be an IPv4 CIDR without host bits, such as
                            10.250.0.0/16
                          rule: isCIDR(self) && cidr(self).ip().family() == 4 && cidr(self)
                            == cidr(self).masked()
                        - message: networks are immutable
                          rule: self == oldSelf
                      pods:
                        description: Pods is the range of pod addresses. Immutable.
                        maxLength: 43
                        type: string
                        x-kubernetes-validations:
                        - message: must be an IPv4 CIDR without host bits, such as
                            10.250.0.0/16
                          rule: isCIDR(self) && cidr(self).ip().family() == 4 && cidr(self)
                            == cidr(self).masked()
                        - message: networks are immutable
                          rule: self == oldSelf
                      services:
                        description: Services is the range of service addresses. Immutable.
                        maxLength: 43
                        type: string
                        x-kubernetes-validations:
                        - message: must be an IPv4 CIDR without host bits, such as
                            10.250.0.0/16
                          rule: isCIDR(self) && cidr(self).ip().family() == 4 && cidr(self)
                            == cidr(self).masked()
                        - message: networks are immutable
                          rule: self == oldSelf
                      type:
                        description: Type is the network plugin, calico by default.
                          It counts at creation only.
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                        - message: the network type is immutable
                          rule: self == oldSelf || [self, oldSelf].all(name, name
                            in ['', 'calico'])
                      vpcNetwork:
                        description: VPCNetwork is kept for stored Runtimes and has
                          no effect.
                        type: string
                    required:
                    - nodes
                    - pods
                    - services
                    type: object
                    x-kubernetes-validations:
                    - message: nodes and pods overlap
                      rule: '!isCIDR(self.nodes) || !isCIDR(self.pods) || !(cidr(self.nodes).containsCIDR(self.pods)
                        || cidr(self.pods).containsCIDR(self.nodes))'
                    - message: nodes and services overlap
                      rule: '!isCIDR(self.nodes) || !isCIDR(self.services) || !(cidr(self.nodes).containsCIDR(self.services)
                        || cidr(self.services).containsCIDR(self.nodes))'
                    - message: pods and services overlap
                      rule: '!isCIDR(self.pods) || !isCIDR(self.services) || !(cidr(self.pods).containsCIDR(self.services)
                        || cidr(self.services).containsCIDR(self.pods))'
                  platformRegion:
                    description: PlatformRegion is the BTP region. Some platform regions
                      restrict access to the EU.
                    type: string
                  provider:
                    description: Provider holds the cloud and the worker pools.
                    properties:
                      additionalWorkers:
                        description: AdditionalWorkers are the customer's own pools.
                        items:
                          description: Worker is a Gardener worker pool whose name
                            is optional.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations are put on the pool's nodes.
                              maxProperties: 200
                              type: object
                            caBundle:
                              description: CABundle is installed on the pool's machines.
                              type: string
                            clusterAutoscaler:
                              description: ClusterAutoscaler tunes the pool's scaling.
                              properties:
                                maxNodeProvisionTime:
                                  description: MaxNodeProvisionTime defines how long
                                    CA waits for node to be provisioned.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownGpuUtilizationThreshold:
                                  description: ScaleDownGpuUtilizationThreshold defines
                                    the threshold in fraction (0.0 - 1.0) of gpu resources
                                    under which a node is being removed.
                                  type: number
                                scaleDownUnneededTime:
                                  description: ScaleDownUnneededTime defines how long
                                    a node should be unneeded before it is eligible
                                    for scale down.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownUnreadyTime:
                                  description: ScaleDownUnreadyTime defines how long
                                    an unready node should be unneeded before it is
                                    eligible for scale down.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownUtilizationThreshold:
                                  description: ScaleDownUtilizationThreshold defines
                                    the threshold in fraction (0.0 - 1.0) under which
                                    a node is being removed.
                                  type: number
                              type: object
                            controlPlane:
                              description: ControlPlane is Gardener's setting for
                                self-hosted Shoots.
                              properties:
                                backup:
                                  description: |-
                                    Backup holds the object store configuration for the backups of shoot (currently only etcd).
                                    If it is not specified, then there won't be any backups taken.
                                  properties:
                                    credentialsRef:
                                      description: |-
                                        CredentialsRef is reference to a resource holding the credentials used for
                                        authentication with the object store service where the backups are stored.
                                        Supported referenced resources are v1.Secrets and
                                        security.gardener.cloud/v1alpha1.WorkloadIdentity
                                      properties:
                                        apiVersion:
                                          description: API version of the referent.
                                          type: string
                                        fieldPath:
                                          description: |-
                                            If referring to a piece of an object instead of an entire object, this string
                                            should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                                            For example, if the object reference is to a container within a pod, this would take on a value like:
                                            "spec.containers{name}" (where "name" refers to the name of the container that triggered
                                            the event) or if no container name is specified "spec.containers[2]" (container with
                                            index 2 in this pod). This syntax is chosen only to have some well-defined way of
                                            referencing a part of an object.
                                          type: string
                                        kind:
                                          description: |-
                                            Kind of the referent.
                                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                                          type: string
                                        name:
                                          description: |-
                                            Name of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                                          type: string
                                        resourceVersion:
                                          description: |-
                                            Specific resourceVersion to which this reference is made, if any.
                                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                                          type: string
                                        uid:
                                          description: |-
                                            UID of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                                          type: string
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    provider:
                                      description: Provider is a provider name. This
                                        field is immutable.
                                      type: string
                                    providerConfig:
                                      description: ProviderConfig is the configuration
                                        passed to BackupBucket resource.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    region:
                                      description: Region is a region name. This field
                                        is immutable.
                                      type: string
                                  required:
                                  - provider
                                  type: object
                                exposure:
                                  description: Exposure holds the exposure configuration
                                    for the shoot (either `extension` or `dns` or
                                    omitted/empty).
                                  properties:
                                    dns:
                                      description: |-
                                        DNS specifies that this shoot will be exposed by DNS.
                                        Mutually exclusive with Extension.
                                      type: object
                                    extension:
                                      description: |-
                                        Extension holds the type and provider config of the exposure extension.
                                        Mutually exclusive with DNS.
                                      properties:
                                        providerConfig:
                                          description: ProviderConfig holds the extension
                                            specific configuration.
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type:
                                          description: |-
                                            Type defines the type of the extension exposure.
                                            Defaults to `.spec.provider.type`
                                          type: string
                                      type: object
                                  type: object
                                loadBalancerServices:
                                  description: LoadBalancerServices controls settings
                                    for the load balancer service of the istio ingress
                                    gateway.
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      description: Annotations is a map of annotations
                                        that will be injected/merged into the load
                                        balancer service object.
                                      type: object
                                    class:
                                      description: |-
                                        Class configures the Service.spec.loadBalancerClass field for the load balancer service.
                                        Note that changing the loadBalancerClass of existing LoadBalancer services is denied by Kubernetes.
                                      type: string
                                    externalTrafficPolicy:
                                      description: |-
                                        ExternalTrafficPolicy describes how nodes distribute service traffic they
                                        receive on one of the service's "externally-facing" addresses.
                                        Defaults to "Cluster".
                                      type: string
                                    proxyProtocol:
                                      description: |-
                                        ProxyProtocol controls whether ProxyProtocol is (optionally) allowed for the load balancer services.
                                        Defaults to nil, which is equivalent to not allowing ProxyProtocol.
                                      properties:
                                        allowed:
                                          description: |-
                                            Allowed controls whether the ProxyProtocol is optionally allowed for the load balancer services.
                                            This should only be enabled if the load balancer services are already using ProxyProtocol or will be reconfigured to use it soon.
                                            Until the load balancers are configured with ProxyProtocol, enabling this setting may allow clients to spoof their source IP addresses.
                                            The option allows a migration from non-ProxyProtocol to ProxyProtocol without downtime (depending on the infrastructure).
                                            Defaults to false.
                                          type: boolean
                                      required:
                                      - allowed
                                      type: object
                                  type: object
                              type: object
                            cri:
                              description: CRI selects the container runtimes, such
                                as gvisor.
                              properties:
                                containerRuntimes:
                                  description: ContainerRuntimes is the list of the
                                    required container runtimes supported for a worker
                                    pool.
                                  items:
                                    description: ContainerRuntime contains information
                                      about worker's available container runtime
                                    properties:
                                      providerConfig:
                                        description: ProviderConfig is the configuration
                                          passed to container runtime resource.
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type:
                                        description: Type is the type of the Container
                                          Runtime.
                                        type: string
                                    required:
                                    - type
                                    type: object
                                  type: array
                                name:
                                  description: The name of the CRI library. Supported
                                    values are `containerd`.
                                  type: string
                              required:
                              - name
                              type: object
                            dataVolumes:
                              description: DataVolumes are further disks.
                              items:
                                description: DataVolume contains information about
                                  a data volume.
                                properties:
                                  encrypted:
                                    description: Encrypted determines if the volume
                                      should be encrypted.
                                    type: boolean
                                  name:
                                    description: Name of the volume to make it referenceable.
                                    type: string
                                  size:
                                    description: VolumeSize is the size of the volume.
                                    maxLength: 64
                                    pattern: ^([-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?)?$
                                    type: string
                                  type:
                                    description: Type is the type of the volume.
                                    type: string
                                required:
                                - name
                                - size
                                type: object
                              maxItems: 64
                              type: array
                            kubeletDataVolumeName:
                              description: KubeletDataVolumeName names the data volume
                                that holds the kubelet's state.
                              type: string
                            kubernetes:
                              description: Kubernetes holds the pool's kubelet settings.
                              properties:
                                kubelet:
                                  description: |-
                                    Kubelet contains configuration settings for all kubelets of this worker pool.
                                    If set, all `spec.kubernetes.kubelet` settings will be overwritten for this worker pool (no merge of settings).
                                  properties:
                                    containerLogMaxFiles:
                                      description: Maximum number of container log
                                        files that can be present for a container.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    containerLogMaxSize:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: |-
                                        A quantity defines the maximum size of the container log file before it is rotated. For example: "5Mi" or "256Ki".
                                        Default: 100Mi
                                      maxLength: 64
                                      pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                      x-kubernetes-int-or-string: true
                                    cpuCFSQuota:
                                      description: CPUCFSQuota allows you to disable/enable
                                        CPU throttling for Pods.
                                      type: boolean
                                    cpuManagerPolicy:
                                      description: 'CPUManagerPolicy allows to set
                                        alternative CPU management policies (default:
                                        none).'
                                      type: string
                                    evictionHard:
                                      description: |-
                                        EvictionHard describes a set of eviction thresholds (e.g. memory.available<1Gi) that if met would trigger a Pod eviction.
                                        Default:
                                          memory.available:   "100Mi/1Gi/5%"
                                          nodefs.available:   "5%"
                                          nodefs.inodesFree:  "5%"
                                          imagefs.available:  "5%"
                                          imagefs.inodesFree: "5%"
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the threshold
                                            for the free disk space in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the threshold
                                            for the available inodes in the imagefs
                                            filesystem.
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the threshold
                                            for the free memory on the host server.
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the threshold
                                            for the free disk space in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the threshold
                                            for the available inodes in the nodefs
                                            filesystem.
                                          type: string
                                      type: object
                                    evictionMaxPodGracePeriod:
                                      description: |-
                                        EvictionMaxPodGracePeriod describes the maximum allowed grace period (in seconds) to use when terminating pods in response to a soft eviction threshold being met.
                                        Default: 90
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    evictionMinimumReclaim:
                                      description: |-
                                        EvictionMinimumReclaim configures the amount of resources below the configured eviction threshold that the kubelet attempts to reclaim whenever the kubelet observes resource pressure.
                                        Default: 0 for each resource
                                      properties:
                                        imageFSAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: ImageFSAvailable is the threshold
                                            for the disk space reclaim in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        imageFSInodesFree:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: ImageFSInodesFree is the threshold
                                            for the inodes reclaim in the imagefs
                                            filesystem.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        memoryAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: MemoryAvailable is the threshold
                                            for the memory reclaim on the host server.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        nodeFSAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: NodeFSAvailable is the threshold
                                            for the disk space reclaim in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        nodeFSInodesFree:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: NodeFSInodesFree is the threshold
                                            for the inodes reclaim in the nodefs filesystem.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    evictionPressureTransitionPeriod:
                                      description: |-
                                        EvictionPressureTransitionPeriod is the duration for which the kubelet has to wait before transitioning out of an eviction pressure condition.
                                        Default: 4m0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    evictionSoft:
                                      description: |-
                                        EvictionSoft describes a set of eviction thresholds (e.g. memory.available<1.5Gi) that if met over a corresponding grace period would trigger a Pod eviction.
                                        Default:
                                          memory.available:   "200Mi/1.5Gi/10%"
                                          nodefs.available:   "10%"
                                          nodefs.inodesFree:  "10%"
                                          imagefs.available:  "10%"
                                          imagefs.inodesFree: "10%"
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the threshold
                                            for the free disk space in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the threshold
                                            for the available inodes in the imagefs
                                            filesystem.
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the threshold
                                            for the free memory on the host server.
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the threshold
                                            for the free disk space in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the threshold
                                            for the available inodes in the nodefs
                                            filesystem.
                                          type: string
                                      type: object
                                    evictionSoftGracePeriod:
                                      description: |-
                                        EvictionSoftGracePeriod describes a set of eviction grace periods (e.g. memory.available=1m30s) that correspond to how long a soft eviction threshold must hold before triggering a Pod eviction.
                                        Default:
                                          memory.available:   1m30s
                                          nodefs.available:   1m30s
                                          nodefs.inodesFree:  1m30s
                                          imagefs.available:  1m30s
                                          imagefs.inodesFree: 1m30s
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the grace
                                            period for the ImageFSAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the grace
                                            period for the ImageFSInodesFree eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the grace
                                            period for the MemoryAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the grace
                                            period for the NodeFSAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the grace
                                            period for the NodeFSInodesFree eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                      type: object
                                    failSwapOn:
                                      description: FailSwapOn makes the Kubelet fail
                                        to start if swap is enabled on the node. (default
                                        true).
                                      type: boolean
                                    featureGates:
                                      additionalProperties:
                                        type: boolean
                                      description: FeatureGates contains information
                                        about enabled feature gates.
                                      type: object
                                    imageGCHighThresholdPercent:
                                      description: |-
                                        ImageGCHighThresholdPercent describes the percent of the disk usage which triggers image garbage collection.
                                        Default: 50
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    imageGCLowThresholdPercent:
                                      description: |-
                                        ImageGCLowThresholdPercent describes the percent of the disk to which garbage collection attempts to free.
                                        Default: 40
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    imageMaximumGCAge:
                                      description: |-
                                        ImageMaximumGCAge is the maximum age of an unused image before it can be garbage collected.
                                        Default: 0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    imageMinimumGCAge:
                                      description: |-
                                        ImageMinimumGCAge is the minimum age of an unused image before it can be garbage collected.
                                        Default: 2m0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    imagePullCredentialsVerificationPolicy:
                                      description: |-
                                        ImagePullCredentialsVerificationPolicy determines how credentials should be verified when pulling images that
                                        already exist on the node. It corresponds to the kubelet's `imagePullCredentialsVerificationPolicy` field and is only
                                        effective for Kubernetes versions >= 1.35. May be one of {"NeverVerify", "NeverVerifyPreloadedImages",
                                        "NeverVerifyAllowlistedImages", "AlwaysVerify"}. Defaults to "NeverVerifyPreloadedImages" (the kubelet default).
                                      type: string
                                    kubeReserved:
                                      description: |-
                                        KubeReserved is the configuration for resources reserved for kubernetes node components (mainly kubelet and container runtime).
                                        When updating these values, be aware that cgroup resizes may not succeed on active worker nodes. Look for the NodeAllocatableEnforced event to determine if the configuration was applied.
                                        Default: cpu=80m,memory=1Gi,pid=20k
                                      properties:
                                        cpu:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: CPU is the reserved cpu.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        ephemeralStorage:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: EphemeralStorage is the reserved
                                            ephemeral-storage.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        memory:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: Memory is the reserved memory.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        pid:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: PID is the reserved process-ids.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    maxParallelImagePulls:
                                      description: |-
                                        MaxParallelImagePulls describes the maximum number of image pulls in parallel. The value must be a positive number.
                                        This field cannot be set if SerializeImagePulls (pull one image at a time) is set to true.
                                        Setting it to nil means no limit.
                                        Default: nil
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    maxPods:
                                      description: |-
                                        MaxPods is the maximum number of Pods that are allowed by the Kubelet.
                                        Default: 110
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    memorySwap:
                                      description: MemorySwap configures swap memory
                                        available to container workloads.
                                      properties:
                                        swapBehavior:
                                          description: |-
                                            SwapBehavior configures swap memory available to container workloads. May be one of {"NoSwap", "LimitedSwap"}
                                            defaults to: LimitedSwap
                                          type: string
                                      type: object
                                    podPidsLimit:
                                      description: PodPIDsLimit is the maximum number
                                        of process IDs per pod allowed by the kubelet.
                                      format: int64
                                      type: integer
                                    preloadedImagesVerificationAllowlist:
                                      description: |-
                                        PreloadedImagesVerificationAllowlist specifies a list of images that are exempted from credential
                                        re-verification for the "NeverVerifyAllowlistedImages" ImagePullCredentialsVerificationPolicy. The list accepts a
                                        full path segment wildcard suffix "/*". Only image specs without an image tag or digest must be used. It
                                        corresponds to the kubelet's `preloadedImagesVerificationAllowlist` field and is only effective for Kubernetes versions
                                        >= 1.35.
                                      items:
                                        type: string
                                      type: array
                                    protectKernelDefaults:
                                      description: |-
                                        ProtectKernelDefaults ensures that the kernel tunables are equal to the kubelet defaults.
                                        Defaults to true.
                                      type: boolean
                                    registryBurst:
                                      description: |-
                                        RegistryBurst is the maximum size of bursty pulls, temporarily allows pulls to burst to this number,
                                        while still not exceeding registryPullQPS. The value must not be a negative number.
                                        Only used if registryPullQPS is greater than 0.
                                        Default: 10
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    registryPullQPS:
                                      description: |-
                                        RegistryPullQPS is the limit of registry pulls per second. The value must not be a negative number.
                                        Setting it to 0 means no limit.
                                        Default: 5
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    seccompDefault:
                                      description: SeccompDefault enables the use
                                        of `RuntimeDefault` as the default seccomp
                                        profile for all workloads.
                                      type: boolean
                                    serializeImagePulls:
                                      description: |-
                                        SerializeImagePulls describes whether the images are pulled one at a time.
                                        Default: true
                                      type: boolean
                                    singleProcessOOMKill:
                                      description: |-
                                        SingleProcessOOMKill, if true, will prevent the `memory.oom.group` flag from being set for container
                                        cgroups in cgroups v2. This causes processes in the container to be OOM killed individually instead of
                                        as a group. It means that if true, the behavior aligns with the behavior of cgroups v1.
                                      type: boolean
                                    streamingConnectionIdleTimeout:
                                      description: |-
                                        StreamingConnectionIdleTimeout is the maximum time a streaming connection can be idle before the connection is automatically closed.
                                        This field cannot be set lower than "30s" or greater than "4h".
                                        Default: "5m".
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                  type: object
                                version:
                                  description: |-
                                    Version is the semantic Kubernetes version to use for the Kubelet in this Worker Group.
                                    If not specified the kubelet version is derived from the global shoot cluster kubernetes version.
                                    version must be equal or lower than the version of the shoot kubernetes version.
                                    Only one minor version difference to other worker groups and global kubernetes version is allowed.
                                  type: string
                              type: object
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels are put on the pool's nodes.
                              maxProperties: 200
                              type: object
                            machine:
                              description: Machine holds the machine type and the
                                image, which defaults to the operator's configuration.
                              properties:
                                architecture:
                                  description: Architecture is CPU architecture of
                                    machines in this worker pool.
                                  type: string
                                image:
                                  description: |-
                                    Image holds information about the machine image to use for all nodes of this pool. It will default to the
                                    latest version of the first image stated in the referenced CloudProfile if no value has been provided.
                                  properties:
                                    name:
                                      description: Name is the name of the image.
                                      type: string
                                    providerConfig:
                                      description: ProviderConfig is the shoot's individual
                                        configuration passed to an extension resource.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    version:
                                      description: |-
                                        Version is the version of the shoot's image.
                                        If version is not provided, it will be defaulted to the latest version from the CloudProfile.
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type:
                                  description: Type is the machine type of the worker
                                    group.
                                  type: string
                              required:
                              - type
                              type: object
                            machineControllerManager:
                              description: MachineControllerManagerSettings tunes
                                how nodes are drained and replaced.
                              properties:
                                autoPreserveFailedMachineMax:
                                  description: |-
                                    AutoPreserveFailedMachineMax is the maximum number of machines that can be auto-preserved by MCM for the worker pool.
                                    This value is distributed across zones like Minimum and Maximum.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                disableHealthTimeout:
                                  description: |-
                                    DisableHealthTimeout if set to true, health timeout will be ignored. Leading to machine never being declared failed.
                                    This is intended to be used only for in-place updates.
                                  type: boolean
                                inPlaceUpdateTimeout:
                                  description: MachineInPlaceUpdateTimeout is the
                                    timeout after which in-place update is declared
                                    failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineCreationTimeout:
                                  description: MachineCreationTimeout is the period
                                    after which creation of the machine is declared
                                    failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineDrainTimeout:
                                  description: MachineDrainTimeout is the period after
                                    which machine is forcefully deleted.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineHealthTimeout:
                                  description: MachineHealthTimeout is the period
                                    after which machine is declared failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machinePreserveTimeout:
                                  description: |-
                                    MachinePreserveTimeout defines the duration after which machine preservation is disabled.
                                    If preservation is disabled while the machine is in the Failed phase, the machine transitions
                                    to the Terminating phase. For machines in any other phase, disabling preservation does not
                                    alter the current phase, and normal behavior and phase transitions continue as usual.
                                    However, the Cluster Autoscaler (CA) may scale down the machine if required.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                maxEvictRetries:
                                  description: MaxEvictRetries are the number of eviction
                                    retries on a pod after which drain is declared
                                    failed, and forceful deletion is triggered.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                nodeConditions:
                                  description: NodeConditions are the set of conditions
                                    if set to true for the period of MachineHealthTimeout,
                                    machine will be declared failed.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            maxSurge:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxSurge is how many extra nodes an update
                                may add.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            maxUnavailable:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxUnavailable is how many nodes an update
                                may take away.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            maximum:
                              description: Maximum is the most nodes that the pool
                                scales to.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            minimum:
                              description: Minimum is the fewest nodes that the pool
                                scales to.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            name:
                              description: Name identifies the pool, cpu-worker-0
                                by default. A new name is a new pool.
                              maxLength: 63
                              type: string
                            priority:
                              description: Priority orders the pools for scaling up.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            providerConfig:
                              description: ProviderConfig is the provider's WorkerConfig.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            sysctls:
                              additionalProperties:
                                type: string
                              description: Sysctls are kernel settings of the pool's
                                machines.
                              maxProperties: 200
                              type: object
                            systemComponents:
                              description: SystemComponents says whether system pods
                                may run on the pool.
                              properties:
                                allow:
                                  description: Allow determines whether the pool should
                                    be allowed to host system components or not (defaults
                                    to true)
                                  type: boolean
                              required:
                              - allow
                              type: object
                            taints:
                              description: Taints are put on the pool's nodes.
                              items:
                                description: |-
                                  The node this Taint is attached to has the "effect" on
                                  any pod that does not tolerate the Taint.
                                properties:
                                  effect:
                                    description: |-
                                      Required. The effect of the taint on pods
                                      that do not tolerate the taint.
                                      Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                                    type: string
                                  key:
                                    description: Required. The taint key to be applied
                                      to a node.
                                    type: string
                                  timeAdded:
                                    description: TimeAdded represents the time at
                                      which the taint was added.
                                    format: date-time
                                    maxItems: 0
                                    minItems: 1
                                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                                    type: string
                                  value:
                                    description: The taint value corresponding to
                                      the taint key.
                                    type: string
                                required:
                                - effect
                                - key
                                type: object
                              maxItems: 200
                              type: array
                            updateStrategy:
                              description: UpdateStrategy says how machines are updated.
                              type: string
                            volume:
                              description: |-
                                Volume is the root disk: by default 80Gi of the provider's usual type, and none on OpenStack.
                                An empty size or type gets its default too.
                              properties:
                                encrypted:
                                  description: Encrypted determines if the volume
                                    should be encrypted.
                                  type: boolean
                                name:
                                  description: Name of the volume to make it referenceable.
                                  type: string
                                size:
                                  description: VolumeSize is the size of the volume.
                                  maxLength: 64
                                  pattern: ^([-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?)?$
                                  type: string
                                type:
                                  description: Type is the type of the volume.
                                  type: string
                              required:
                              - size
                              type: object
                            zones:
                              description: Zones are where the nodes run. Zones can
                                be added; one that is dropped stays on the Shoot.
                              items:
                                type: string
                              maxItems: 32
                              type: array
                          required:
                          - machine
                          - maximum
                          - minimum
                          type: object
                          x-kubernetes-validations:
                          - message: minimum must not be above maximum
                            rule: self.minimum <= self.maximum
                        maxItems: 100
                        type: array
                      controlPlaneConfig:
                        description: ControlPlaneConfig is kept for stored Runtimes
                          and has no effect.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      infrastructureConfig:
                        description: InfrastructureConfig is kept for stored Runtimes
                          and has no effect.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type:
                        description: Type names the cloud. Immutable.
                        enum:
                        - aws
                        - azure
                        - gcp
                        - openstack
                        - alicloud
                        - gdch
                        type: string
                        x-kubernetes-validations:
                        - message: the provider is immutable
                          rule: self == oldSelf
                      workers:
                        description: 'Workers holds exactly one pool: the main one,
                          which runs Kyma.'
                        items:
                          description: Worker is a Gardener worker pool whose name
                            is optional.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations are put on the pool's nodes.
                              maxProperties: 200
                              type: object
                            caBundle:
                              description: CABundle is installed on the pool's machines.
                              type: string
                            clusterAutoscaler:
                              description: ClusterAutoscaler tunes the pool's scaling.
                              properties:
                                maxNodeProvisionTime:
                                  description: MaxNodeProvisionTime defines how long
                                    CA waits for node to be provisioned.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownGpuUtilizationThreshold:
                                  description: ScaleDownGpuUtilizationThreshold defines
                                    the threshold in fraction (0.0 - 1.0) of gpu resources
                                    under which a node is being removed.
                                  type: number
                                scaleDownUnneededTime:
                                  description: ScaleDownUnneededTime defines how long
                                    a node should be unneeded before it is eligible
                                    for scale down.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownUnreadyTime:
                                  description: ScaleDownUnreadyTime defines how long
                                    an unready node should be unneeded before it is
                                    eligible for scale down.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                scaleDownUtilizationThreshold:
                                  description: ScaleDownUtilizationThreshold defines
                                    the threshold in fraction (0.0 - 1.0) under which
                                    a node is being removed.
                                  type: number
                              type: object
                            controlPlane:
                              description: ControlPlane is Gardener's setting for
                                self-hosted Shoots.
                              properties:
                                backup:
                                  description: |-
                                    Backup holds the object store configuration for the backups of shoot (currently only etcd).
                                    If it is not specified, then there won't be any backups taken.
                                  properties:
                                    credentialsRef:
                                      description: |-
                                        CredentialsRef is reference to a resource holding the credentials used for
                                        authentication with the object store service where the backups are stored.
                                        Supported referenced resources are v1.Secrets and
                                        security.gardener.cloud/v1alpha1.WorkloadIdentity
                                      properties:
                                        apiVersion:
                                          description: API version of the referent.
                                          type: string
                                        fieldPath:
                                          description: |-
                                            If referring to a piece of an object instead of an entire object, this string
                                            should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                                            For example, if the object reference is to a container within a pod, this would take on a value like:
                                            "spec.containers{name}" (where "name" refers to the name of the container that triggered
                                            the event) or if no container name is specified "spec.containers[2]" (container with
                                            index 2 in this pod). This syntax is chosen only to have some well-defined way of
                                            referencing a part of an object.
                                          type: string
                                        kind:
                                          description: |-
                                            Kind of the referent.
                                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                                          type: string
                                        name:
                                          description: |-
                                            Name of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                                          type: string
                                        resourceVersion:
                                          description: |-
                                            Specific resourceVersion to which this reference is made, if any.
                                            More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                                          type: string
                                        uid:
                                          description: |-
                                            UID of the referent.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                                          type: string
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    provider:
                                      description: Provider is a provider name. This
                                        field is immutable.
                                      type: string
                                    providerConfig:
                                      description: ProviderConfig is the configuration
                                        passed to BackupBucket resource.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    region:
                                      description: Region is a region name. This field
                                        is immutable.
                                      type: string
                                  required:
                                  - provider
                                  type: object
                                exposure:
                                  description: Exposure holds the exposure configuration
                                    for the shoot (either `extension` or `dns` or
                                    omitted/empty).
                                  properties:
                                    dns:
                                      description: |-
                                        DNS specifies that this shoot will be exposed by DNS.
                                        Mutually exclusive with Extension.
                                      type: object
                                    extension:
                                      description: |-
                                        Extension holds the type and provider config of the exposure extension.
                                        Mutually exclusive with DNS.
                                      properties:
                                        providerConfig:
                                          description: ProviderConfig holds the extension
                                            specific configuration.
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type:
                                          description: |-
                                            Type defines the type of the extension exposure.
                                            Defaults to `.spec.provider.type`
                                          type: string
                                      type: object
                                  type: object
                                loadBalancerServices:
                                  description: LoadBalancerServices controls settings
                                    for the load balancer service of the istio ingress
                                    gateway.
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      description: Annotations is a map of annotations
                                        that will be injected/merged into the load
                                        balancer service object.
                                      type: object
                                    class:
                                      description: |-
                                        Class configures the Service.spec.loadBalancerClass field for the load balancer service.
                                        Note that changing the loadBalancerClass of existing LoadBalancer services is denied by Kubernetes.
                                      type: string
                                    externalTrafficPolicy:
                                      description: |-
                                        ExternalTrafficPolicy describes how nodes distribute service traffic they
                                        receive on one of the service's "externally-facing" addresses.
                                        Defaults to "Cluster".
                                      type: string
                                    proxyProtocol:
                                      description: |-
                                        ProxyProtocol controls whether ProxyProtocol is (optionally) allowed for the load balancer services.
                                        Defaults to nil, which is equivalent to not allowing ProxyProtocol.
                                      properties:
                                        allowed:
                                          description: |-
                                            Allowed controls whether the ProxyProtocol is optionally allowed for the load balancer services.
                                            This should only be enabled if the load balancer services are already using ProxyProtocol or will be reconfigured to use it soon.
                                            Until the load balancers are configured with ProxyProtocol, enabling this setting may allow clients to spoof their source IP addresses.
                                            The option allows a migration from non-ProxyProtocol to ProxyProtocol without downtime (depending on the infrastructure).
                                            Defaults to false.
                                          type: boolean
                                      required:
                                      - allowed
                                      type: object
                                  type: object
                              type: object
                            cri:
                              description: CRI selects the container runtimes, such
                                as gvisor.
                              properties:
                                containerRuntimes:
                                  description: ContainerRuntimes is the list of the
                                    required container runtimes supported for a worker
                                    pool.
                                  items:
                                    description: ContainerRuntime contains information
                                      about worker's available container runtime
                                    properties:
                                      providerConfig:
                                        description: ProviderConfig is the configuration
                                          passed to container runtime resource.
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type:
                                        description: Type is the type of the Container
                                          Runtime.
                                        type: string
                                    required:
                                    - type
                                    type: object
                                  type: array
                                name:
                                  description: The name of the CRI library. Supported
                                    values are `containerd`.
                                  type: string
                              required:
                              - name
                              type: object
                            dataVolumes:
                              description: DataVolumes are further disks.
                              items:
                                description: DataVolume contains information about
                                  a data volume.
                                properties:
                                  encrypted:
                                    description: Encrypted determines if the volume
                                      should be encrypted.
                                    type: boolean
                                  name:
                                    description: Name of the volume to make it referenceable.
                                    type: string
                                  size:
                                    description: VolumeSize is the size of the volume.
                                    maxLength: 64
                                    pattern: ^([-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?)?$
                                    type: string
                                  type:
                                    description: Type is the type of the volume.
                                    type: string
                                required:
                                - name
                                - size
                                type: object
                              maxItems: 64
                              type: array
                            kubeletDataVolumeName:
                              description: KubeletDataVolumeName names the data volume
                                that holds the kubelet's state.
                              type: string
                            kubernetes:
                              description: Kubernetes holds the pool's kubelet settings.
                              properties:
                                kubelet:
                                  description: |-
                                    Kubelet contains configuration settings for all kubelets of this worker pool.
                                    If set, all `spec.kubernetes.kubelet` settings will be overwritten for this worker pool (no merge of settings).
                                  properties:
                                    containerLogMaxFiles:
                                      description: Maximum number of container log
                                        files that can be present for a container.
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    containerLogMaxSize:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: |-
                                        A quantity defines the maximum size of the container log file before it is rotated. For example: "5Mi" or "256Ki".
                                        Default: 100Mi
                                      maxLength: 64
                                      pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                      x-kubernetes-int-or-string: true
                                    cpuCFSQuota:
                                      description: CPUCFSQuota allows you to disable/enable
                                        CPU throttling for Pods.
                                      type: boolean
                                    cpuManagerPolicy:
                                      description: 'CPUManagerPolicy allows to set
                                        alternative CPU management policies (default:
                                        none).'
                                      type: string
                                    evictionHard:
                                      description: |-
                                        EvictionHard describes a set of eviction thresholds (e.g. memory.available<1Gi) that if met would trigger a Pod eviction.
                                        Default:
                                          memory.available:   "100Mi/1Gi/5%"
                                          nodefs.available:   "5%"
                                          nodefs.inodesFree:  "5%"
                                          imagefs.available:  "5%"
                                          imagefs.inodesFree: "5%"
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the threshold
                                            for the free disk space in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the threshold
                                            for the available inodes in the imagefs
                                            filesystem.
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the threshold
                                            for the free memory on the host server.
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the threshold
                                            for the free disk space in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the threshold
                                            for the available inodes in the nodefs
                                            filesystem.
                                          type: string
                                      type: object
                                    evictionMaxPodGracePeriod:
                                      description: |-
                                        EvictionMaxPodGracePeriod describes the maximum allowed grace period (in seconds) to use when terminating pods in response to a soft eviction threshold being met.
                                        Default: 90
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    evictionMinimumReclaim:
                                      description: |-
                                        EvictionMinimumReclaim configures the amount of resources below the configured eviction threshold that the kubelet attempts to reclaim whenever the kubelet observes resource pressure.
                                        Default: 0 for each resource
                                      properties:
                                        imageFSAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: ImageFSAvailable is the threshold
                                            for the disk space reclaim in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        imageFSInodesFree:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: ImageFSInodesFree is the threshold
                                            for the inodes reclaim in the imagefs
                                            filesystem.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        memoryAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: MemoryAvailable is the threshold
                                            for the memory reclaim on the host server.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        nodeFSAvailable:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: NodeFSAvailable is the threshold
                                            for the disk space reclaim in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        nodeFSInodesFree:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: NodeFSInodesFree is the threshold
                                            for the inodes reclaim in the nodefs filesystem.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    evictionPressureTransitionPeriod:
                                      description: |-
                                        EvictionPressureTransitionPeriod is the duration for which the kubelet has to wait before transitioning out of an eviction pressure condition.
                                        Default: 4m0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    evictionSoft:
                                      description: |-
                                        EvictionSoft describes a set of eviction thresholds (e.g. memory.available<1.5Gi) that if met over a corresponding grace period would trigger a Pod eviction.
                                        Default:
                                          memory.available:   "200Mi/1.5Gi/10%"
                                          nodefs.available:   "10%"
                                          nodefs.inodesFree:  "10%"
                                          imagefs.available:  "10%"
                                          imagefs.inodesFree: "10%"
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the threshold
                                            for the free disk space in the imagefs
                                            filesystem (docker images and container
                                            writable layers).
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the threshold
                                            for the available inodes in the imagefs
                                            filesystem.
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the threshold
                                            for the free memory on the host server.
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the threshold
                                            for the free disk space in the nodefs
                                            filesystem (docker volumes, logs, etc).
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the threshold
                                            for the available inodes in the nodefs
                                            filesystem.
                                          type: string
                                      type: object
                                    evictionSoftGracePeriod:
                                      description: |-
                                        EvictionSoftGracePeriod describes a set of eviction grace periods (e.g. memory.available=1m30s) that correspond to how long a soft eviction threshold must hold before triggering a Pod eviction.
                                        Default:
                                          memory.available:   1m30s
                                          nodefs.available:   1m30s
                                          nodefs.inodesFree:  1m30s
                                          imagefs.available:  1m30s
                                          imagefs.inodesFree: 1m30s
                                      properties:
                                        imageFSAvailable:
                                          description: ImageFSAvailable is the grace
                                            period for the ImageFSAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        imageFSInodesFree:
                                          description: ImageFSInodesFree is the grace
                                            period for the ImageFSInodesFree eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        memoryAvailable:
                                          description: MemoryAvailable is the grace
                                            period for the MemoryAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        nodeFSAvailable:
                                          description: NodeFSAvailable is the grace
                                            period for the NodeFSAvailable eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                        nodeFSInodesFree:
                                          description: NodeFSInodesFree is the grace
                                            period for the NodeFSInodesFree eviction
                                            threshold.
                                          pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                          type: string
                                      type: object
                                    failSwapOn:
                                      description: FailSwapOn makes the Kubelet fail
                                        to start if swap is enabled on the node. (default
                                        true).
                                      type: boolean
                                    featureGates:
                                      additionalProperties:
                                        type: boolean
                                      description: FeatureGates contains information
                                        about enabled feature gates.
                                      type: object
                                    imageGCHighThresholdPercent:
                                      description: |-
                                        ImageGCHighThresholdPercent describes the percent of the disk usage which triggers image garbage collection.
                                        Default: 50
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    imageGCLowThresholdPercent:
                                      description: |-
                                        ImageGCLowThresholdPercent describes the percent of the disk to which garbage collection attempts to free.
                                        Default: 40
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    imageMaximumGCAge:
                                      description: |-
                                        ImageMaximumGCAge is the maximum age of an unused image before it can be garbage collected.
                                        Default: 0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    imageMinimumGCAge:
                                      description: |-
                                        ImageMinimumGCAge is the minimum age of an unused image before it can be garbage collected.
                                        Default: 2m0s
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                    imagePullCredentialsVerificationPolicy:
                                      description: |-
                                        ImagePullCredentialsVerificationPolicy determines how credentials should be verified when pulling images that
                                        already exist on the node. It corresponds to the kubelet's `imagePullCredentialsVerificationPolicy` field and is only
                                        effective for Kubernetes versions >= 1.35. May be one of {"NeverVerify", "NeverVerifyPreloadedImages",
                                        "NeverVerifyAllowlistedImages", "AlwaysVerify"}. Defaults to "NeverVerifyPreloadedImages" (the kubelet default).
                                      type: string
                                    kubeReserved:
                                      description: |-
                                        KubeReserved is the configuration for resources reserved for kubernetes node components (mainly kubelet and container runtime).
                                        When updating these values, be aware that cgroup resizes may not succeed on active worker nodes. Look for the NodeAllocatableEnforced event to determine if the configuration was applied.
                                        Default: cpu=80m,memory=1Gi,pid=20k
                                      properties:
                                        cpu:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: CPU is the reserved cpu.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        ephemeralStorage:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: EphemeralStorage is the reserved
                                            ephemeral-storage.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        memory:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: Memory is the reserved memory.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                        pid:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: PID is the reserved process-ids.
                                          maxLength: 64
                                          pattern: ^[-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?$
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    maxParallelImagePulls:
                                      description: |-
                                        MaxParallelImagePulls describes the maximum number of image pulls in parallel. The value must be a positive number.
                                        This field cannot be set if SerializeImagePulls (pull one image at a time) is set to true.
                                        Setting it to nil means no limit.
                                        Default: nil
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    maxPods:
                                      description: |-
                                        MaxPods is the maximum number of Pods that are allowed by the Kubelet.
                                        Default: 110
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    memorySwap:
                                      description: MemorySwap configures swap memory
                                        available to container workloads.
                                      properties:
                                        swapBehavior:
                                          description: |-
                                            SwapBehavior configures swap memory available to container workloads. May be one of {"NoSwap", "LimitedSwap"}
                                            defaults to: LimitedSwap
                                          type: string
                                      type: object
                                    podPidsLimit:
                                      description: PodPIDsLimit is the maximum number
                                        of process IDs per pod allowed by the kubelet.
                                      format: int64
                                      type: integer
                                    preloadedImagesVerificationAllowlist:
                                      description: |-
                                        PreloadedImagesVerificationAllowlist specifies a list of images that are exempted from credential
                                        re-verification for the "NeverVerifyAllowlistedImages" ImagePullCredentialsVerificationPolicy. The list accepts a
                                        full path segment wildcard suffix "/*". Only image specs without an image tag or digest must be used. It
                                        corresponds to the kubelet's `preloadedImagesVerificationAllowlist` field and is only effective for Kubernetes versions
                                        >= 1.35.
                                      items:
                                        type: string
                                      type: array
                                    protectKernelDefaults:
                                      description: |-
                                        ProtectKernelDefaults ensures that the kernel tunables are equal to the kubelet defaults.
                                        Defaults to true.
                                      type: boolean
                                    registryBurst:
                                      description: |-
                                        RegistryBurst is the maximum size of bursty pulls, temporarily allows pulls to burst to this number,
                                        while still not exceeding registryPullQPS. The value must not be a negative number.
                                        Only used if registryPullQPS is greater than 0.
                                        Default: 10
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    registryPullQPS:
                                      description: |-
                                        RegistryPullQPS is the limit of registry pulls per second. The value must not be a negative number.
                                        Setting it to 0 means no limit.
                                        Default: 5
                                      format: int32
                                      maximum: 2147483647
                                      minimum: -2147483648
                                      type: integer
                                    seccompDefault:
                                      description: SeccompDefault enables the use
                                        of `RuntimeDefault` as the default seccomp
                                        profile for all workloads.
                                      type: boolean
                                    serializeImagePulls:
                                      description: |-
                                        SerializeImagePulls describes whether the images are pulled one at a time.
                                        Default: true
                                      type: boolean
                                    singleProcessOOMKill:
                                      description: |-
                                        SingleProcessOOMKill, if true, will prevent the `memory.oom.group` flag from being set for container
                                        cgroups in cgroups v2. This causes processes in the container to be OOM killed individually instead of
                                        as a group. It means that if true, the behavior aligns with the behavior of cgroups v1.
                                      type: boolean
                                    streamingConnectionIdleTimeout:
                                      description: |-
                                        StreamingConnectionIdleTimeout is the maximum time a streaming connection can be idle before the connection is automatically closed.
                                        This field cannot be set lower than "30s" or greater than "4h".
                                        Default: "5m".
                                      pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                      type: string
                                  type: object
                                version:
                                  description: |-
                                    Version is the semantic Kubernetes version to use for the Kubelet in this Worker Group.
                                    If not specified the kubelet version is derived from the global shoot cluster kubernetes version.
                                    version must be equal or lower than the version of the shoot kubernetes version.
                                    Only one minor version difference to other worker groups and global kubernetes version is allowed.
                                  type: string
                              type: object
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels are put on the pool's nodes.
                              maxProperties: 200
                              type: object
                            machine:
                              description: Machine holds the machine type and the
                                image, which defaults to the operator's configuration.
                              properties:
                                architecture:
                                  description: Architecture is CPU architecture of
                                    machines in this worker pool.
                                  type: string
                                image:
                                  description: |-
                                    Image holds information about the machine image to use for all nodes of this pool. It will default to the
                                    latest version of the first image stated in the referenced CloudProfile if no value has been provided.
                                  properties:
                                    name:
                                      description: Name is the name of the image.
                                      type: string
                                    providerConfig:
                                      description: ProviderConfig is the shoot's individual
                                        configuration passed to an extension resource.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    version:
                                      description: |-
                                        Version is the version of the shoot's image.
                                        If version is not provided, it will be defaulted to the latest version from the CloudProfile.
                                      type: string
                                  required:
                                  - name
                                  type: object
                                type:
                                  description: Type is the machine type of the worker
                                    group.
                                  type: string
                              required:
                              - type
                              type: object
                            machineControllerManager:
                              description: MachineControllerManagerSettings tunes
                                how nodes are drained and replaced.
                              properties:
                                autoPreserveFailedMachineMax:
                                  description: |-
                                    AutoPreserveFailedMachineMax is the maximum number of machines that can be auto-preserved by MCM for the worker pool.
                                    This value is distributed across zones like Minimum and Maximum.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                disableHealthTimeout:
                                  description: |-
                                    DisableHealthTimeout if set to true, health timeout will be ignored. Leading to machine never being declared failed.
                                    This is intended to be used only for in-place updates.
                                  type: boolean
                                inPlaceUpdateTimeout:
                                  description: MachineInPlaceUpdateTimeout is the
                                    timeout after which in-place update is declared
                                    failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineCreationTimeout:
                                  description: MachineCreationTimeout is the period
                                    after which creation of the machine is declared
                                    failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineDrainTimeout:
                                  description: MachineDrainTimeout is the period after
                                    which machine is forcefully deleted.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machineHealthTimeout:
                                  description: MachineHealthTimeout is the period
                                    after which machine is declared failed.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                machinePreserveTimeout:
                                  description: |-
                                    MachinePreserveTimeout defines the duration after which machine preservation is disabled.
                                    If preservation is disabled while the machine is in the Failed phase, the machine transitions
                                    to the Terminating phase. For machines in any other phase, disabling preservation does not
                                    alter the current phase, and normal behavior and phase transitions continue as usual.
                                    However, the Cluster Autoscaler (CA) may scale down the machine if required.
                                  pattern: ^[-+]?(0|(\d{1,6}(\.\d*)?h)?(\d{1,5}(\.\d*)?h|\d{1,7}(\.\d*)?m|\d{1,9}(\.\d*)?s|\d{1,12}(\.\d*)?ms|\d{1,15}(\.\d*)?[nuµμ]s|\.\d+(h|m|[mnuµμ]?s)){0,5})\b$
                                  type: string
                                maxEvictRetries:
                                  description: MaxEvictRetries are the number of eviction
                                    retries on a pod after which drain is declared
                                    failed, and forceful deletion is triggered.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                                nodeConditions:
                                  description: NodeConditions are the set of conditions
                                    if set to true for the period of MachineHealthTimeout,
                                    machine will be declared failed.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            maxSurge:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxSurge is how many extra nodes an update
                                may add.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            maxUnavailable:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxUnavailable is how many nodes an update
                                may take away.
                              maximum: 2147483647
                              minimum: -2147483648
                              x-kubernetes-int-or-string: true
                            maximum:
                              description: Maximum is the most nodes that the pool
                                scales to.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            minimum:
                              description: Minimum is the fewest nodes that the pool
                                scales to.
                              format: int32
                              maximum: 2147483647
                              minimum: 0
                              type: integer
                            name:
                              description: Name identifies the pool, cpu-worker-0
                                by default. A new name is a new pool.
                              maxLength: 63
                              type: string
                            priority:
                              description: Priority orders the pools for scaling up.
                              format: int32
                              maximum: 2147483647
                              minimum: -2147483648
                              type: integer
                            providerConfig:
                              description: ProviderConfig is the provider's WorkerConfig.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            sysctls:
                              additionalProperties:
                                type: string
                              description: Sysctls are kernel settings of the pool's
                                machines.
                              maxProperties: 200
                              type: object
                            systemComponents:
                              description: SystemComponents says whether system pods
                                may run on the pool.
                              properties:
                                allow:
                                  description: Allow determines whether the pool should
                                    be allowed to host system components or not (defaults
                                    to true)
                                  type: boolean
                              required:
                              - allow
                              type: object
                            taints:
                              description: Taints are put on the pool's nodes.
                              items:
                                description: |-
                                  The node this Taint is attached to has the "effect" on
                                  any pod that does not tolerate the Taint.
                                properties:
                                  effect:
                                    description: |-
                                      Required. The effect of the taint on pods
                                      that do not tolerate the taint.
                                      Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                                    type: string
                                  key:
                                    description: Required. The taint key to be applied
                                      to a node.
                                    type: string
                                  timeAdded:
                                    description: TimeAdded represents the time at
                                      which the taint was added.
                                    format: date-time
                                    maxItems: 0
                                    minItems: 1
                                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                                    type: string
                                  value:
                                    description: The taint value corresponding to
                                      the taint key.
                                    type: string
                                required:
                                - effect
                                - key
                                type: object
                              maxItems: 200
                              type: array
                            updateStrategy:
                              description: UpdateStrategy says how machines are updated.
                              type: string
                            volume:
                              description: |-
                                Volume is the root disk: by default 80Gi of the provider's usual type, and none on OpenStack.
                                An empty size or type gets its default too.
                              properties:
                                encrypted:
                                  description: Encrypted determines if the volume
                                    should be encrypted.
                                  type: boolean
                                name:
                                  description: Name of the volume to make it referenceable.
                                  type: string
                                size:
                                  description: VolumeSize is the size of the volume.
                                  maxLength: 64
                                  pattern: ^([-+]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,3})?)?$
                                  type: string
                                type:
                                  description: Type is the type of the volume.
                                  type: string
                              required:
                              - size
                              type: object
                            zones:
                              description: Zones are where the nodes run. Zones can
                                be added; one that is dropped stays on the Shoot.
                              items:
                                type: string
                              maxItems: 32
                              type: array
                          required:
                          - machine
                          - maximum
                          - minimum
                          type: object
                          x-kubernetes-validations:
                          - message: minimum must not be above maximum
                            rule: self.minimum <= self.maximum
                        maxItems: 1
                        minItems: 1
                        type: array
                    required:
                    - type
                    - workers
                    type: object
                  purpose:
                    description: Purpose is Gardener's class of the cluster, evaluation
                      by default. Only production gets the region's maintenance window.
                    type: string
                  region:
                    description: Region is the provider's region. Immutable.
                    maxLength: 63
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: the region is immutable
                      rule: self == oldSelf
                  secretBindingName:
                    description: SecretBindingName names the binding of the cloud
                      account in the garden.
                    minLength: 1
                    type: string
                required:
                - name
                - networking
                - provider
                - region
                - secretBindingName
                type: object
            required:
            - shoot
            type: object
          status:
            description: RuntimeStatus is what the operator last saw.
            properties:
              auditLogCR:
                description: AuditLogCR names the dedicated AuditLog in use.
                type: string
              checkpoint:
                description: Checkpoint is what the Runtime controller must not forget
                  in a restart. It is of no use to other readers.
                properties:
                  baseline:
                    description: Baseline is the last-applied record while the Shoot
                      has no complete one for this Runtime.
                    type: string
                  caRotation:
                    description: CARotation is there while a requested rotation of
                      the cluster's certificate authorities is under way.
                    properties:
                      after:
                        description: After is when the last rotation before the request
                          began, if there was one.
                        format: date-time
                        maxItems: 0
                        minItems: 1
                        pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                        type: string
                      token:
                        description: Token is the request's, if it has one.
                        type: string
                    type: object
                  cluster:
                    additionalProperties:
                      type: string
                    description: Cluster holds the records of an earlier release,
                      as <generation>/<hash>, until inCluster has them.
                    type: object
                  failedBeforeRestore:
                    description: FailedBeforeRestore is the serial number of an operation
                      that had failed when the Runtime was restored. Only a person
                      retries it.
                    format: int64
                    type: integer
                  operation:
                    description: Operation is the serial number of the operator's
                      last Shoot operation that succeeded.
                    format: int64
                    type: integer
                  sharedTenant:
                    description: SharedTenant is the shared login tenant that the
                      cluster was given, as JSON. It is empty if the Runtime has logins
                      of its own.
                    type: string
                  sharedTenantSerial:
                    description: SharedTenantSerial counts the changes of that tenant,
                      so that a restored checkpoint cannot undo one.
                    format: int64
                    type: integer
                  shootUID:
                    description: ShootUID names the Shoot that the checkpoint is about.
                    type: string
                  uid:
                    description: UID is the Runtime's. A copy that is restored from
                      a backup has another, which voids the checkpoint.
                    type: string
                  unansweredCreate:
                    description: UnansweredCreate is when a request to create the
                      Shoot got no answer. Gardener may still carry it out.
                    format: date-time
                    maxItems: 0
                    minItems: 1
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                required:
                - uid
                type: object
              conditions:
                description: Conditions explain the state. Ready carries the reason
                  and the message that matter most.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              copy:
                description: Copy says how the Runtime relates to its copy in the
                  garden.
                properties:
                  accepted:
                    description: Accepted is a digest of what the garden held when
                      a person last chose this Runtime over it.
                    type: string
                  aheadOfCopy:
                    description: AheadOfCopy says that the Runtime was restored from
                      a backup which had changes that were still to be copied.
                    type: boolean
                  outdated:
                    description: Outdated says why the Runtime may be older than its
                      cluster. Later edits do not clear it.
                    type: string
                  revisions:
                    description: Revisions are those that the Runtime has had since
                      then, the oldest first. Each is here before it is copied.
                    items:
                      description: Revision stands for what a Runtime asks of its
                        cluster at one time.
                      properties:
                        digest:
                          description: Digest covers the name, the spec, Kyma's labels
                            and the audit policy.
                          type: string
                        protected:
                          description: Protected says that the Runtime has deletion
                            protection.
                          type: boolean
                        suspended:
                          description: Suspended says that it is suspended.
                          type: boolean
                      required:
                      - digest
                      type: object
                    type: array
                  serial:
                    description: Serial is that of the latest copy which the Runtime
                      is known to continue.
                    format: int64
                    type: integer
                  shootUID:
                    description: ShootUID names the Shoot that Serial is about.
                    type: string
                  uid:
                    description: UID is the Runtime's.
                    type: string
                required:
                - uid
                type: object
              deletion:
                description: Deletion is what the guards remember once the Runtime
                  is deleted.
                properties:
                  confirmedInManifest:
                    description: |-
                      ConfirmedInManifest says that the manifest which was last applied before the deletion had confirm-deletion.
                      Applying it again confirms nothing.
                    type: boolean
                  heldByBrake:
                    description: HeldByBrake stays true until a person releases the
                      brake or confirms the deletion.
                    type: boolean
                  phase:
                    description: Phase is Starting or Started, and absent while the
                      cluster can be rescued.
                    type: string
                  protected:
                    description: Protected stays true until the annotation deletion-protection
                      says "false".
                    type: boolean
                  uid:
                    description: UID is the Runtime's.
                    type: string
                required:
                - uid
                type: object
              differences:
                description: Differences says what a forced update would change. It
                  is absent while nothing differs.
                properties:
                  count:
                    description: Count is how many fields differ.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  deletesPool:
                    description: DeletesPool says that one of them is a pool which
                      would be deleted.
                    type: boolean
                  digest:
                    description: Digest stands for all the fields and their new values.
                    type: string
                  fields:
                    description: Fields has the paths of the first 20, each cut at
                      300 bytes.
                    items:
                      type: string
                    type: array
                  observedGeneration:
                    description: ObservedGeneration is the Runtime's generation that
                      they were worked out for.
                    format: int64
                    type: integer
                  rollsNodes:
                    description: RollsNodes says that Gardener would replace nodes
                      for one of them.
                    type: boolean
                required:
                - count
                - digest
                - fields
                - observedGeneration
                type: object
              editors:
                description: Editors are the field managers that have edited the spec
                  since the Runtime was last Ready, at most 10. The history names
                  them.
                items:
                  type: string
                type: array
              events:
                description: 'Events has what else has happened: the last 10 of each
                  kind, the oldest first.'
                items:
                  description: HistoryEvent is something other than an operation that
                    has happened to a Runtime or its cluster.
                  properties:
                    by:
                      description: By is the user whom kimctl has noted, or else the
                        field manager. It is absent if neither is known.
                      type: string
                    changes:
                      description: Changes lists the fields of an edit, or the logins
                        whose settings have changed.
                      type: string
                    kind:
                      description: Kind is Administrators, Logins, Health, Suspension,
                        Protection, Hold, Deletion or ShootEdit.
                      type: string
                    message:
                      description: Message says more, in up to 300 bytes.
                      type: string
                    new:
                      description: New is the health or the hold afterwards, or lists
                        the administrators or logins that were added.
                      type: string
                    old:
                      description: Old is the health or the hold before, or lists
                        the administrators or logins that were removed.
                      type: string
                    reason:
                      description: Reason is what that user has given with --reason.
                      type: string
                    repair:
                      description: Repair says that the operator has put back what
                        somebody had changed inside the cluster.
                      type: boolean
                    time:
                      description: Time is when the operator has done or seen it.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    values:
                      description: Values has the old and the new value of those fields
                        for which both are short and no secret.
                      items:
                        description: ValueChange is what an edit has done to one field.
                        properties:
                          field:
                            description: Field is the path, such as spec.provider.workers[batch].maximum.
                            type: string
                          new:
                            description: New is JSON, and absent if the field was
                              removed.
                            type: string
                          old:
                            description: Old is JSON, and absent if the field was
                              not set.
                            type: string
                        required:
                        - field
                        type: object
                      type: array
                  required:
                  - kind
                  - time
                  type: object
                type: array
              history:
                description: History has the last 20 operations on the Shoot, the
                  oldest first.
                items:
                  description: Operation is an entry of a Runtime's history.
                  properties:
                    by:
                      description: By is the user whom kimctl has noted, or else the
                        field manager. It is absent if neither is known.
                      type: string
                    cause:
                      description: Cause is Create, Spec, Force, Rollout, Retry, Reconcile,
                        Reload, RotateCA, Maintenance or Gardener.
                      type: string
                    changes:
                      description: Changes lists the changed fields without their
                        values, or has Gardener's words. It is cut at 300 bytes.
                      type: string
                    endTime:
                      description: EndTime is absent while the operation runs, or
                        if it is not known.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    message:
                      description: Message is Gardener's error, cut at 300 bytes.
                      type: string
                    overrides:
                      description: Overrides lists the kept fields that it has changed,
                        because an edit of the Runtime asked for that.
                      items:
                        type: string
                      type: array
                    reason:
                      description: Reason is what that user has given with --reason.
                      type: string
                    result:
                      description: Result is Succeeded, Failed or Superseded, and
                        absent while the operation runs.
                      type: string
                    rollout:
                      description: Rollout names the RuntimeRollout, if that is the
                        cause.
                      type: string
                    serial:
                      description: Serial counts the operator's own operations on
                        the Shoot.
                      format: int64
                      type: integer
                    startTime:
                      description: StartTime is when the Shoot was written.
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    values:
                      description: Values has the old and the new value of those fields
                        for which both are short and no secret.
                      items:
                        description: ValueChange is what an edit has done to one field.
                        properties:
                          field:
                            description: Field is the path, such as spec.provider.workers[batch].maximum.
                            type: string
                          new:
                            description: New is JSON, and absent if the field was
                              removed.
                            type: string
                          old:
                            description: Old is JSON, and absent if the field was
                              not set.
                            type: string
                        required:
                        - field
                        type: object
                      type: array
                  required:
                  - cause
                  - startTime
                  type: object
                type: array
              inCluster:
                additionalProperties:
                  description: TaskRecord says how a task last ended.
                  properties:
                    generation:
                      description: Generation is the Runtime's.
                      format: int64
                      type: integer
                    hash:
                      description: Hash stands for the content that the task was to
                        put in place.
                      type: string
                    lastError:
                      description: LastError says why that content is not in place.
                        It is absent after a success.
                      properties:
                        message:
                          description: Message names the cause.
                          type: string
                        reason:
                          description: Reason is one of those of the Runtime's conditions.
                          type: string
                        terminal:
                          description: Terminal says that somebody has to correct
                            something first.
                          type: boolean
                      required:
                      - message
                      - reason
                      type: object
                    listed:
                      description: |-
                        Listed has a digest of each administrator or login that the Runtime has listed since the task last succeeded.
                        One that the Runtime no longer lists was removed by an edit.
                      type: string
                    sharedTenant:
                      description: SharedTenant is the shared login tenant that was
                        found in the cluster when no record named it, as JSON.
                      type: string
                    shootUID:
                      description: ShootUID names the cluster. It is empty if the
                        garden could not be asked.
                      type: string
                    uid:
                      description: UID is the Runtime's. A status that is restored
                        from a backup says nothing about the cluster as it is now.
                      type: string
                  type: object
                description: InCluster says how each task inside the cluster last
                  ended.
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation that state speaks
                  of.
                format: int64
                type: integer
              provisioningCompleted:
                description: ProvisioningCompleted is true once the Runtime has been
                  Ready.
                type: boolean
              servedRequests:
                description: ServedRequests echoes the last 20 served tokens of each
                  request, the oldest first.
                items:
                  description: ServedRequest is a request with a token that the operator
                    has served.
                  properties:
                    annotation:
                      description: Annotation is the request.
                      type: string
                    token:
                      description: Token is its value, cut at 128 bytes.
                      type: string
                  required:
                  - annotation
                  - token
                  type: object
                type: array
              shoot:
                description: Shoot says where and how the cluster runs.
                properties:
                  apiServerURLs:
                    description: APIServerURLs has the one that customers use first.
                    items:
                      type: string
                    type: array
                  cloudProfile:
                    description: CloudProfile offers the versions. A NamespacedCloudProfile
                      is written as NAMESPACE/NAME.
                    type: string
                  conditions:
                    description: Conditions are Gardener's health conditions.
                    items:
                      description: HealthCondition is one of a Shoot's conditions
                        or constraints, without its times.
                      properties:
                        codes:
                          description: Codes are Gardener's error codes.
                          items:
                            description: ErrorCode is a string alias.
                            type: string
                          type: array
                        message:
                          description: Message is the one that the condition had when
                            its status, reason or codes last changed.
                          type: string
                        reason:
                          description: Reason is left out while the condition is true.
                          type: string
                        status:
                          description: Status is True, False, Progressing or Unknown.
                          type: string
                        type:
                          description: Type is Gardener's.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    type: array
                  constraints:
                    description: Constraints are those of Gardener's that are false.
                    items:
                      description: HealthCondition is one of a Shoot's conditions
                        or constraints, without its times.
                      properties:
                        codes:
                          description: Codes are Gardener's error codes.
                          items:
                            description: ErrorCode is a string alias.
                            type: string
                          type: array
                        message:
                          description: Message is the one that the condition had when
                            its status, reason or codes last changed.
                          type: string
                        reason:
                          description: Reason is left out while the condition is true.
                          type: string
                        status:
                          description: Status is True, False, Progressing or Unknown.
                          type: string
                        type:
                          description: Type is Gardener's.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    type: array
                  customerError:
                    description: CustomerError says that a condition or the last operation
                      has a code for something that the customer has put in the cluster,
                      such as a webhook.
                    type: boolean
                  domain:
                    description: Domain is the cluster's own.
                    type: string
                  health:
                    description: Health is Unhealthy, Unknown, Progressing, Healthy,
                      Hibernated, Migrating or Deleting. It is empty until Gardener
                      has checked the cluster.
                    type: string
                  healthUpdateTime:
                    description: HealthUpdateTime is when they last changed here.
                      They change at most once in 30 seconds.
                    format: date-time
                    maxItems: 0
                    minItems: 1
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                  hibernated:
                    description: Hibernated is true while the cluster sleeps.
                    type: boolean
                  ignored:
                    description: Ignored says that an annotation on the Shoot tells
                      the gardenlet to leave it alone.
                    type: boolean
                  images:
                    description: Images are those of the pools in that operation,
                      each once.
                    items:
                      description: Image is a machine image.
                      properties:
                        addedByHand:
                          description: AddedByHand says that the Runtime has none
                            of those pools.
                          type: boolean
                        kubelets:
                          description: Kubelets are the Kubernetes versions of those
                            pools.
                          items:
                            type: string
                          type: array
                        name:
                          description: Name is the operating system's.
                          type: string
                        requires:
                          description: Requires lists the architectures and the additional
                            container runtimes of the pools that run it.
                          items:
                            type: string
                          type: array
                        version:
                          description: Version includes the flavour.
                          type: string
                      required:
                      - name
                      - version
                      type: object
                    type: array
                  kubernetesVersion:
                    description: KubernetesVersion is that of Gardener's last successful
                      operation. The spec may ask for another.
                    type: string
                  maintenanceError:
                    description: MaintenanceError is why Gardener's last maintenance
                      has failed, if it has.
                    type: string
                  observedGeneration:
                    description: ObservedGeneration is the Shoot's generation in Gardener's
                      last successful operation. A later one for the same generation
                      is routine.
                    format: int64
                    type: integer
                  poolKubernetesVersions:
                    description: PoolKubernetesVersions are those that pools had of
                      their own in that operation, each once.
                    items:
                      type: string
                    type: array
                  seed:
                    description: Seed hosts the control plane.
                    type: string
                  technicalID:
                    description: TechnicalID is the namespace of the control plane,
                      such as shoot--kyma--c-1a2b3c4.
                    type: string
                type: object
              shootLastErrors:
                description: ShootLastErrors are the errors of that operation.
                items:
                  description: LastError indicates the last occurred error for an
                    operation on a resource.
                  properties:
                    codes:
                      description: Well-defined error codes of the last error(s).
                      items:
                        description: ErrorCode is a string alias.
                        type: string
                      type: array
                    description:
                      description: A human readable message indicating details about
                        the last error.
                      type: string
                    lastUpdateTime:
                      description: Last time the error was reported
                      format: date-time
                      maxItems: 0
                      minItems: 1
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    taskID:
                      description: ID of the task which caused this last error
                      type: string
                  required:
                  - description
                  type: object
                type: array
              shootLastOperation:
                description: ShootLastOperation is Gardener's latest operation on
                  the Shoot. A routine reconcile shows here only if it meets an error.
                properties:
                  description:
                    description: A human readable message indicating details about
                      the last operation.
                    type: string
                  lastUpdateTime:
                    description: Last time the operation state transitioned from one
                      to another.
                    format: date-time
                    maxItems: 0
                    minItems: 1
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                  progress:
                    description: The progress in percentage (0-100) of the last operation.
                    format: int32
                    maximum: 2147483647
                    minimum: -2147483648
                    type: integer
                  state:
                    description: Status of the last operation, one of Aborted, Processing,
                      Succeeded, Error, Failed.
                    type: string
                  type:
                    description: Type of the last operation, one of Create, Reconcile,
                      Delete, Migrate, Restore.
                    type: string
                required:
                - description
                - lastUpdateTime
                - progress
                - state
                - type
                type: object
              state:
                description: State is Ready once the cluster, its kubeconfig and its
                  administrators work as asked.
                enum:
                - Pending
                - Ready
                - Failed
                - Terminating
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.state
    - jsonPath: .spec.shoot.provider.type
    - jsonPath: .spec.shoot.name
    served: true
    storage: false
    subresources:
      status: {}
