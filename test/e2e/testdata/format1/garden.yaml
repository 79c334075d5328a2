# Recorded by format1_record_test.go. Do not edit.
apiVersion: v1
data:
  config.yaml: |
    apiVersion: apiserver.config.k8s.io/v1beta1
    jwt:
    - claimMappings:
        groups:
          claim: groups
          prefix: ""
        username:
          claim: sub
          prefix: '-'
      issuer:
        audiences:
        - kyma-sre
        url: https://sre.example.org
    kind: AuthenticationConfiguration
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:13Z"
  name: structured-auth-config-f1-alicloud
  namespace: garden-kyma
  uid: d0c7c7c2-9cbb-450f-88b9-028527d4c078
---
apiVersion: v1
data:
  config.yaml: |
    apiVersion: apiserver.config.k8s.io/v1beta1
    jwt:
    - claimMappings:
        groups:
          claim: ""
          prefix: ""
        username:
          claim: sub
          prefix: ""
      issuer:
        audiences:
        - customer
        url: https://customer.example.org
    kind: AuthenticationConfiguration
kind: ConfigMap
metadata:
  annotations:
    infrastructuremanager.kyma-project.io/revision: d4d18503-3c08-4fa8-af65-2cdf23014b46/ET5vupJi/276
  creationTimestamp: "2026-12-27T11:17:13Z"
  name: structured-auth-config-f1-aws
  namespace: garden-kyma
  uid: 6e74d672-f364-4e21-9ed1-f2962f7c21cd
---
apiVersion: v1
data:
  config.yaml: |
    apiVersion: apiserver.config.k8s.io/v1beta1
    jwt:
    - claimMappings:
        groups:
          claim: groups
          prefix: ""
        username:
          claim: sub
          prefix: '-'
      issuer:
        audiences:
        - kyma-sre
        url: https://sre.example.org
    kind: AuthenticationConfiguration
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:13Z"
  name: structured-auth-config-f1-azure
  namespace: garden-kyma
  uid: 6fb584d3-479b-4a56-a820-cdb94b0eb7e0
---
apiVersion: v1
data:
  config.yaml: |
    apiVersion: apiserver.config.k8s.io/v1beta1
    jwt:
    - claimMappings:
        groups:
          claim: groups
          prefix: ""
        username:
          claim: sub
          prefix: '-'
      issuer:
        audiences:
        - kyma-sre
        url: https://sre.example.org
    kind: AuthenticationConfiguration
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:13Z"
  name: structured-auth-config-f1-gcp
  namespace: garden-kyma
  uid: 4f25d554-9b43-4eae-bae3-8f52cad820d1
---
apiVersion: v1
data:
  config.yaml: |
    apiVersion: apiserver.config.k8s.io/v1beta1
    jwt:
    - claimMappings:
        groups:
          claim: groups
          prefix: ""
        username:
          claim: sub
          prefix: '-'
      issuer:
        audiences:
        - kyma-sre
        url: https://sre.example.org
    kind: AuthenticationConfiguration
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:13Z"
  name: structured-auth-config-f1-gdch
  namespace: garden-kyma
  uid: 98352d0d-1d27-4998-aa28-6422b47b95e9
---
apiVersion: v1
data:
  config.yaml: |
    apiVersion: apiserver.config.k8s.io/v1beta1
    jwt:
    - claimMappings:
        groups:
          claim: groups
          prefix: ""
        username:
          claim: sub
          prefix: '-'
      issuer:
        audiences:
        - kyma-sre
        url: https://sre.example.org
    kind: AuthenticationConfiguration
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:13Z"
  name: structured-auth-config-f1-openstack
  namespace: garden-kyma
  uid: 4678268e-027a-45fd-a622-4653413140ff
---
apiVersion: v1
data:
  password: cmVwbGFjZS1tZQ==
  username: cmVhZGVy
immutable: true
kind: Secret
metadata:
  annotations:
    kyma-project.io/registry-cache-name: private
    kyma-project.io/registry-cache-namespace: default
  creationTimestamp: "2026-12-27T11:18:00Z"
  labels:
    app.kubernetes.io/managed-by: infrastructure-manager
    kyma-project.io/registry-cache-id: e3d8dbbd-2ad7-49fd-add8-f953edfbbcd0
    kyma-project.io/runtime-id: f1-aws
  name: reg-cache-283ed47b5ac634cbac1733ffaaffc68a
  namespace: garden-kyma
  uid: 03952ac8-3886-4058-9011-2bb92dc22d1f
type: Opaque
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"2da1779b-c257-4460-a24d-13acb953e968","generation":1,"parts":{"accounts":"ZWRGxh_Z","credentials":"q1yZJP17","euAccess":"cLvdEYPr","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"puW7p2N7"},"pools":{"cpu-worker-0":{"machine/type":"rs9OQ8-K","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"puW7p2N7"}},"operation":1}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f1-alicloud
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    shoot.gardener.cloud/tasks: deployInfrastructure,deployDNSRecordInternal,deployDNSRecordExternal,deployDNSRecordIngress
  creationTimestamp: "2026-12-27T11:17:14Z"
  finalizers:
  - gardener
  generation: 2
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
    extensions.extensions.gardener.cloud/shoot-auditlog-service: "true"
    extensions.extensions.gardener.cloud/shoot-cert-service: "true"
    extensions.extensions.gardener.cloud/shoot-dns-service: "true"
    extensions.extensions.gardener.cloud/shoot-networking-filter: "true"
    extensions.extensions.gardener.cloud/shoot-oidc-service: "true"
    name.seed.gardener.cloud/alicloud-shanghai: "true"
    networking.extensions.gardener.cloud/calico: "true"
    operatingsystemconfig.extensions.gardener.cloud/gardenlinux: "true"
    provider.extensions.gardener.cloud/alicloud: "true"
    subaccount: subaccount-alicloud
  name: f1-alicloud
  namespace: garden-kyma
  uid: c0ea4be7-b335-48d9-a23a-c41ef1a3ddd8
spec:
  cloudProfile:
    kind: CloudProfile
    name: alicloud
  credentialsBindingName: alicloud-account
  dns:
    domain: f1-alicloud.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f1-alicloud.kyma.example.org
      primary: true
      secretName: dns-credentials
      type: aws-route53
  extensions:
  - disabled: false
    type: shoot-networking-filter
  - providerConfig:
      apiVersion: service.cert.extensions.gardener.cloud/v1alpha1
      kind: CertConfig
      shootIssuers:
        enabled: true
    type: shoot-cert-service
  - providerConfig:
      apiVersion: service.dns.extensions.gardener.cloud/v1alpha1
      dnsProviderReplication:
        enabled: true
      kind: DNSConfig
      providers:
      - credentials: shoot-dns-service-dns-credentials
        domains:
          include:
          - f1-alicloud.kyma.example.org
        type: aws-route53
      syncProvidersFromShootSpecDNS: true
    type: shoot-dns-service
  - disabled: false
    type: shoot-oidc-service
  - providerConfig:
      apiVersion: service.auditlog.extensions.gardener.cloud/v1alpha1
      kind: AuditlogConfig
      secretReferenceName: auditlog-credentials
      serviceURL: https://audit.example.org
      tenantID: alicloud-cn-shanghai
      type: standard
    type: shoot-auditlog-service
  kubernetes:
    kubeAPIServer:
      auditConfig:
        auditPolicy:
          configMapRef:
            name: audit-policy
      defaultNotReadyTolerationSeconds: 300
      defaultUnreachableTolerationSeconds: 300
      encryptionConfig:
        provider:
          type: aescbc
      eventTTL: 1h0m0s
      logging:
        verbosity: 2
      requests:
        maxMutatingInflight: 200
        maxNonMutatingInflight: 400
      serviceAccountConfig:
        extendTokenExpiration: false
        maxTokenExpiration: 720h0m0s
      structuredAuthentication:
        configMapName: structured-auth-config-f1-alicloud
    kubeControllerManager:
      nodeCIDRMaskSize: 24
      nodeMonitorGracePeriod: 40s
    kubeProxy:
      enabled: true
      mode: IPTables
    kubeScheduler:
      profile: balanced
    kubelet:
      failSwapOn: true
      imageGCHighThresholdPercent: 50
      imageGCLowThresholdPercent: 40
      imageMaximumGCAge: 0s
      imageMinimumGCAge: 2m0s
      kubeReserved:
        cpu: 80m
        memory: 1Gi
        pid: 20k
      serializeImagePulls: true
    version: 1.34.3
    verticalPodAutoscaler:
      cpuHistogramDecayHalfLife: 24h0m0s
      enabled: true
      evictAfterOOMThreshold: 10m0s
      evictionRateBurst: 1
      evictionRateLimit: -1
      evictionTolerance: 0.5
      memoryAggregationInterval: 24h0m0s
      memoryAggregationIntervalCount: 8
      memoryHistogramDecayHalfLife: 24h0m0s
      recommendationLowerBoundCPUPercentile: 0.5
      recommendationLowerBoundMemoryPercentile: 0.5
      recommendationMarginFraction: 0.15
      recommendationUpperBoundCPUPercentile: 0.95
      recommendationUpperBoundMemoryPercentile: 0.95
      recommenderInterval: 1m0s
      recommenderUpdateWorkerCount: 10
      targetCPUPercentile: 0.9
      targetMemoryPercentile: 0.9
      updaterInterval: 1m0s
  maintenance:
    autoRotation:
      credentials:
        etcdEncryptionKey:
          rotationPeriod: 672h0m0s
    autoUpdate:
      kubernetesVersion: true
      machineImageVersion: false
    timeWindow:
      begin: 130000+0000
      end: 140000+0000
  networking:
    ipFamilies:
    - IPv4
    nodes: 10.250.0.0/16
    pods: 10.96.0.0/13
    services: 10.104.0.0/13
    type: calico
  provider:
    controlPlaneConfig:
      apiVersion: alicloud.provider.extensions.gardener.cloud/v1alpha1
      kind: ControlPlaneConfig
    infrastructureConfig:
      apiVersion: alicloud.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        vpc:
          cidr: 10.250.0.0/16
        zones:
        - name: cn-shanghai-l
          worker: ""
          workers: 10.250.0.0/19
        - name: cn-shanghai-m
          worker: ""
          workers: 10.250.32.0/19
    type: alicloud
    workers:
    - cri:
        name: containerd
      machine:
        architecture: amd64
        image:
          name: gardenlinux
          version: 1877.8.0
        type: ecs.g9i.large
      machineControllerManager:
        machineDrainTimeout: 15m0s
        maxEvictRetries: 2
      maxSurge: 3
      maxUnavailable: 0
      maximum: 10
      minimum: 3
      name: cpu-worker-0
      systemComponents:
        allow: true
      updateStrategy: AutoRollingUpdate
      volume:
        size: 80Gi
        type: cloud_essd
      zones:
      - cn-shanghai-l
      - cn-shanghai-m
    workersSettings:
      sshAccess:
        enabled: false
  purpose: production
  region: cn-shanghai
  resources:
  - name: auditlog-credentials
    resourceRef:
      apiVersion: v1
      kind: Secret
      name: auditlog-secret
  schedulerName: default-scheduler
  seedName: alicloud-shanghai
  seedSelector:
    matchLabels:
      seed.gardener.cloud/region: cn-shanghai
  systemComponents:
    coreDNS:
      autoscaling:
        mode: horizontal
status:
  advertisedAddresses:
  - name: external
    url: https://127.0.0.1:45325
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:17:52Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: alicloud-shanghai
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"d4d18503-3c08-4fa8-af65-2cdf23014b46","generation":3,"parts":{"accounts":"4UAIp-fW","acl":"Bzn3X-_P","aclOperators":"TvHMCmBy","credentials":"0vIPt798","dedicatedAudit":"suz9vw-4","euAccess":"SbsvSKi8","filter":"FTydvMcC","login":"ET5vupJi","purpose":"gL4usJRM","registryCache":"q8qDx7xR","version":"YHsfm0lz","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"batch":{"annotations/example.org~1owner":"UZs-1QPG","labels":"lg9yOfIm","machine/type":"5fCHOois","maximum":"TgdAhWK-","minimum":"X-zrZv_I","zones":"m5UQ34MD"},"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"login":"d4d18503-3c08-4fa8-af65-2cdf23014b46/ET5vupJi/276","operation":4}'
    infrastructuremanager.kyma-project.io/runtime-generation: "3"
    infrastructuremanager.kyma-project.io/runtime-id: f1-aws
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    shoot.gardener.cloud/tasks: deployInfrastructure,deployDNSRecordInternal,deployDNSRecordExternal,deployDNSRecordIngress
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - gardener
  generation: 5
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
    extensions.extensions.gardener.cloud/acl: "true"
    extensions.extensions.gardener.cloud/registry-cache: "true"
    extensions.extensions.gardener.cloud/shoot-auditlog-service: "true"
    extensions.extensions.gardener.cloud/shoot-cert-service: "true"
    extensions.extensions.gardener.cloud/shoot-dns-service: "true"
    extensions.extensions.gardener.cloud/shoot-networking-filter: "true"
    extensions.extensions.gardener.cloud/shoot-oidc-service: "true"
    name.seed.gardener.cloud/aws-frankfurt: "true"
    networking.extensions.gardener.cloud/calico: "true"
    operatingsystemconfig.extensions.gardener.cloud/gardenlinux: "true"
    provider.extensions.gardener.cloud/aws: "true"
    subaccount: subaccount-aws
  name: f1-aws
  namespace: garden-kyma
  uid: 734a6196-9f48-4bcb-b2b7-04e085a22c46
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f1-aws.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f1-aws.kyma.example.org
      primary: true
      secretName: dns-credentials
      type: aws-route53
  extensions:
  - disabled: false
    type: shoot-networking-filter
  - providerConfig:
      apiVersion: service.cert.extensions.gardener.cloud/v1alpha1
      kind: CertConfig
      shootIssuers:
        enabled: true
    type: shoot-cert-service
  - providerConfig:
      apiVersion: service.dns.extensions.gardener.cloud/v1alpha1
      dnsProviderReplication:
        enabled: true
      kind: DNSConfig
      providers:
      - credentials: shoot-dns-service-dns-credentials
        domains:
          include:
          - f1-aws.kyma.example.org
        type: aws-route53
      syncProvidersFromShootSpecDNS: true
    type: shoot-dns-service
  - disabled: false
    type: shoot-oidc-service
  - providerConfig:
      apiVersion: service.auditlog.extensions.gardener.cloud/v1alpha1
      kind: AuditlogConfig
      secretReferenceName: dedicated-auditlog-credentials
      serviceURL: https://dedicated.audit.example.org
      tenantID: dedicated
      type: standard
    type: shoot-auditlog-service
  - disabled: false
    providerConfig:
      rule:
        action: ALLOW
        cidrs:
        - 198.51.100.0/24
        - 192.0.2.0/28
        - 192.0.2.200/32
        type: remote_ip
    type: acl
  - disabled: false
    providerConfig:
      apiVersion: registry.extensions.gardener.cloud/v1alpha3
      caches:
      - garbageCollection:
          ttl: 72h0m0s
        secretReferenceName: reg-cache-283ed47b5ac634cbac1733ffaaffc68a
        upstream: registry.example.org
        volume:
          size: 20Gi
      kind: RegistryConfig
    type: registry-cache
  kubernetes:
    kubeAPIServer:
      auditConfig:
        auditPolicy:
          configMapRef:
            name: audit-policy
      defaultNotReadyTolerationSeconds: 300
      defaultUnreachableTolerationSeconds: 300
      encryptionConfig:
        provider:
          type: aescbc
      eventTTL: 1h0m0s
      logging:
        verbosity: 2
      requests:
        maxMutatingInflight: 200
        maxNonMutatingInflight: 400
      serviceAccountConfig:
        extendTokenExpiration: false
        maxTokenExpiration: 720h0m0s
      structuredAuthentication:
        configMapName: structured-auth-config-f1-aws
    kubeControllerManager:
      nodeCIDRMaskSize: 24
      nodeMonitorGracePeriod: 40s
    kubeProxy:
      enabled: true
      mode: IPTables
    kubeScheduler:
      profile: balanced
    kubelet:
      failSwapOn: true
      imageGCHighThresholdPercent: 50
      imageGCLowThresholdPercent: 40
      imageMaximumGCAge: 0s
      imageMinimumGCAge: 2m0s
      kubeReserved:
        cpu: 80m
        memory: 1Gi
        pid: 20k
      serializeImagePulls: true
    version: 1.34.3
    verticalPodAutoscaler:
      cpuHistogramDecayHalfLife: 24h0m0s
      enabled: true
      evictAfterOOMThreshold: 10m0s
      evictionRateBurst: 1
      evictionRateLimit: -1
      evictionTolerance: 0.5
      memoryAggregationInterval: 24h0m0s
      memoryAggregationIntervalCount: 8
      memoryHistogramDecayHalfLife: 24h0m0s
      recommendationLowerBoundCPUPercentile: 0.5
      recommendationLowerBoundMemoryPercentile: 0.5
      recommendationMarginFraction: 0.15
      recommendationUpperBoundCPUPercentile: 0.95
      recommendationUpperBoundMemoryPercentile: 0.95
      recommenderInterval: 1m0s
      recommenderUpdateWorkerCount: 10
      targetCPUPercentile: 0.9
      targetMemoryPercentile: 0.9
      updaterInterval: 1m0s
  maintenance:
    autoRotation:
      credentials:
        etcdEncryptionKey:
          rotationPeriod: 672h0m0s
    autoUpdate:
      kubernetesVersion: true
      machineImageVersion: false
    timeWindow:
      begin: 010000+0100
      end: 040000+0100
  networking:
    ipFamilies:
    - IPv4
    nodes: 10.250.0.0/16
    pods: 10.96.0.0/13
    services: 10.104.0.0/13
    type: calico
  provider:
    controlPlaneConfig:
      apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
      kind: ControlPlaneConfig
    infrastructureConfig:
      apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        vpc:
          cidr: 10.250.0.0/16
        zones:
        - internal: 10.250.48.0/20
          name: eu-central-1a
          public: 10.250.32.0/20
          workers: 10.250.0.0/19
        - internal: 10.250.112.0/20
          name: eu-central-1b
          public: 10.250.96.0/20
          workers: 10.250.64.0/19
        - internal: 10.250.176.0/20
          name: eu-central-1c
          public: 10.250.160.0/20
          workers: 10.250.128.0/19
    type: aws
    workers:
    - cri:
        name: containerd
      machine:
        architecture: amd64
        image:
          name: gardenlinux
          version: 1877.8.0
        type: m6i.large
      machineControllerManager:
        machineDrainTimeout: 15m0s
        maxEvictRetries: 2
      maxSurge: 3
      maxUnavailable: 0
      maximum: 10
      minimum: 3
      name: cpu-worker-0
      providerConfig:
        apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
        instanceMetadataOptions:
          httpPutResponseHopLimit: 2
          httpTokens: required
        kind: WorkerConfig
      systemComponents:
        allow: true
      updateStrategy: AutoRollingUpdate
      volume:
        size: 80Gi
        type: gp3
      zones:
      - eu-central-1a
      - eu-central-1b
      - eu-central-1c
    - annotations:
        example.org/owner: data
      cri:
        name: containerd
      labels:
        team: data
      machine:
        architecture: amd64
        image:
          name: gardenlinux
          version: 1877.8.0
        type: m6i.large
      machineControllerManager:
        machineDrainTimeout: 15m0s
        maxEvictRetries: 2
      maxSurge: 1
      maxUnavailable: 0
      maximum: 3
      minimum: 0
      name: batch
      providerConfig:
        apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
        instanceMetadataOptions:
          httpPutResponseHopLimit: 2
          httpTokens: required
        kind: WorkerConfig
      systemComponents:
        allow: true
      updateStrategy: AutoRollingUpdate
      volume:
        size: 80Gi
        type: gp3
      zones:
      - eu-central-1a
    workersSettings:
      sshAccess:
        enabled: false
  purpose: production
  region: eu-central-1
  resources:
  - name: auditlog-credentials
    resourceRef:
      apiVersion: v1
      kind: Secret
      name: auditlog-secret
  - name: dedicated-auditlog-credentials
    resourceRef:
      apiVersion: v1
      kind: Secret
      name: dedicated-auditlog-secret
  - name: reg-cache-283ed47b5ac634cbac1733ffaaffc68a
    resourceRef:
      apiVersion: v1
      kind: Secret
      name: reg-cache-283ed47b5ac634cbac1733ffaaffc68a
  schedulerName: default-scheduler
  seedName: aws-frankfurt
  seedSelector:
    matchLabels:
      seed.gardener.cloud/region: eu-central-1
  systemComponents:
    coreDNS:
      autoscaling:
        mode: horizontal
status:
  advertisedAddresses:
  - name: external
    url: https://127.0.0.1:45989
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:18:02Z"
    progress: 100
    state: Succeeded
    type: Reconcile
  observedGeneration: 5
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"84f303c6-9705-424f-b217-a010ca6341a3","generation":1,"parts":{"accounts":"e4LuVZXY","acl":"f3c4MSJz","aclOperators":"TvHMCmBy","credentials":"HMAZuC8_","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"wanyXBI3"},"pools":{"cpu-worker-0":{"machine/type":"QIOR2pkB","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"wanyXBI3"}},"operation":1}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f1-azure
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    shoot.gardener.cloud/tasks: deployInfrastructure,deployDNSRecordInternal,deployDNSRecordExternal,deployDNSRecordIngress
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - gardener
  generation: 2
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
    extensions.extensions.gardener.cloud/acl: "true"
    extensions.extensions.gardener.cloud/shoot-auditlog-service: "true"
    extensions.extensions.gardener.cloud/shoot-cert-service: "true"
    extensions.extensions.gardener.cloud/shoot-dns-service: "true"
    extensions.extensions.gardener.cloud/shoot-networking-filter: "true"
    extensions.extensions.gardener.cloud/shoot-oidc-service: "true"
    name.seed.gardener.cloud/azure-amsterdam: "true"
    networking.extensions.gardener.cloud/calico: "true"
    operatingsystemconfig.extensions.gardener.cloud/gardenlinux: "true"
    provider.extensions.gardener.cloud/azure: "true"
    subaccount: subaccount-azure
  name: f1-azure
  namespace: garden-kyma
  uid: 55b6ba20-9959-4b0a-97e7-e53aa15ca57f
spec:
  cloudProfile:
    kind: CloudProfile
    name: az
  credentialsBindingName: azure-account
  dns:
    domain: f1-azure.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f1-azure.kyma.example.org
      primary: true
      secretName: dns-credentials
      type: aws-route53
  extensions:
  - disabled: false
    type: shoot-networking-filter
  - providerConfig:
      apiVersion: service.cert.extensions.gardener.cloud/v1alpha1
      kind: CertConfig
      shootIssuers:
        enabled: true
    type: shoot-cert-service
  - providerConfig:
      apiVersion: service.dns.extensions.gardener.cloud/v1alpha1
      dnsProviderReplication:
        enabled: true
      kind: DNSConfig
      providers:
      - credentials: shoot-dns-service-dns-credentials
        domains:
          include:
          - f1-azure.kyma.example.org
        type: aws-route53
      syncProvidersFromShootSpecDNS: true
    type: shoot-dns-service
  - disabled: false
    type: shoot-oidc-service
  - providerConfig:
      apiVersion: service.auditlog.extensions.gardener.cloud/v1alpha1
      kind: AuditlogConfig
      secretReferenceName: auditlog-credentials
      serviceURL: https://audit.example.org
      tenantID: azure-westeurope
      type: standard
    type: shoot-auditlog-service
  - disabled: false
    providerConfig:
      rule:
        action: ALLOW
        cidrs:
        - 203.0.113.0/24
        - 192.0.2.0/28
        - 192.0.2.200/32
        type: remote_ip
    type: acl
  kubernetes:
    kubeAPIServer:
      auditConfig:
        auditPolicy:
          configMapRef:
            name: audit-policy
      defaultNotReadyTolerationSeconds: 300
      defaultUnreachableTolerationSeconds: 300
      encryptionConfig:
        provider:
          type: aescbc
      eventTTL: 1h0m0s
      logging:
        verbosity: 2
      requests:
        maxMutatingInflight: 200
        maxNonMutatingInflight: 400
      serviceAccountConfig:
        extendTokenExpiration: false
        maxTokenExpiration: 720h0m0s
      structuredAuthentication:
        configMapName: structured-auth-config-f1-azure
    kubeControllerManager:
      nodeCIDRMaskSize: 24
      nodeMonitorGracePeriod: 40s
    kubeProxy:
      enabled: true
      mode: IPTables
    kubeScheduler:
      profile: balanced
    kubelet:
      failSwapOn: true
      imageGCHighThresholdPercent: 50
      imageGCLowThresholdPercent: 40
      imageMaximumGCAge: 0s
      imageMinimumGCAge: 2m0s
      kubeReserved:
        cpu: 80m
        memory: 1Gi
        pid: 20k
      serializeImagePulls: true
    version: 1.34.3
    verticalPodAutoscaler:
      cpuHistogramDecayHalfLife: 24h0m0s
      enabled: true
      evictAfterOOMThreshold: 10m0s
      evictionRateBurst: 1
      evictionRateLimit: -1
      evictionTolerance: 0.5
      memoryAggregationInterval: 24h0m0s
      memoryAggregationIntervalCount: 8
      memoryHistogramDecayHalfLife: 24h0m0s
      recommendationLowerBoundCPUPercentile: 0.5
      recommendationLowerBoundMemoryPercentile: 0.5
      recommendationMarginFraction: 0.15
      recommendationUpperBoundCPUPercentile: 0.95
      recommendationUpperBoundMemoryPercentile: 0.95
      recommenderInterval: 1m0s
      recommenderUpdateWorkerCount: 10
      targetCPUPercentile: 0.9
      targetMemoryPercentile: 0.9
      updaterInterval: 1m0s
  maintenance:
    autoRotation:
      credentials:
        etcdEncryptionKey:
          rotationPeriod: 672h0m0s
    autoUpdate:
      kubernetesVersion: true
      machineImageVersion: false
    timeWindow:
      begin: 100000+0000
      end: 110000+0000
  networking:
    ipFamilies:
    - IPv4
    nodes: 10.250.0.0/16
    pods: 10.96.0.0/13
    services: 10.104.0.0/13
    type: calico
  provider:
    controlPlaneConfig:
      apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
      kind: ControlPlaneConfig
    infrastructureConfig:
      apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        vnet:
          cidr: 10.250.0.0/16
        zones:
        - cidr: 10.250.0.0/19
          name: 1
          natGateway:
            enabled: true
            idleConnectionTimeoutMinutes: 4
        - cidr: 10.250.32.0/19
          name: 2
          natGateway:
            enabled: true
            idleConnectionTimeoutMinutes: 4
        - cidr: 10.250.64.0/19
          name: 3
          natGateway:
            enabled: true
            idleConnectionTimeoutMinutes: 4
      zoned: true
    type: azure
    workers:
    - cri:
        name: containerd
      machine:
        architecture: amd64
        image:
          name: gardenlinux
          version: 1877.8.0
        type: Standard_D2s_v5
      machineControllerManager:
        machineDrainTimeout: 15m0s
        maxEvictRetries: 2
      maxSurge: 3
      maxUnavailable: 0
      maximum: 10
      minimum: 3
      name: cpu-worker-0
      systemComponents:
        allow: true
      updateStrategy: AutoRollingUpdate
      volume:
        size: 80Gi
        type: StandardSSD_LRS
      zones:
      - "1"
      - "2"
      - "3"
    workersSettings:
      sshAccess:
        enabled: false
  purpose: production
  region: westeurope
  resources:
  - name: auditlog-credentials
    resourceRef:
      apiVersion: v1
      kind: Secret
      name: auditlog-secret
  schedulerName: default-scheduler
  seedName: azure-amsterdam
  systemComponents:
    coreDNS:
      autoscaling:
        mode: horizontal
status:
  advertisedAddresses:
  - name: external
    url: https://127.0.0.1:37699
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:17:50Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: azure-amsterdam
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"00384049-170c-4895-ba25-d7f14865aed7","generation":2,"parts":{"accounts":"v5qa6sUE","credentials":"G3hAhu0R","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"7QAZNczW"},"pools":{"cpu-worker-0":{"machine/type":"7se7HJ0e","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"9co490ih","minimum":"TgdAhWK-","zones":"7QAZNczW"}},"operation":2}'
    infrastructuremanager.kyma-project.io/runtime-generation: "2"
    infrastructuremanager.kyma-project.io/runtime-id: f1-gcp
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    shoot.gardener.cloud/tasks: deployInfrastructure,deployDNSRecordInternal,deployDNSRecordExternal,deployDNSRecordIngress
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - gardener
  generation: 3
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
    extensions.extensions.gardener.cloud/shoot-auditlog-service: "true"
    extensions.extensions.gardener.cloud/shoot-cert-service: "true"
    extensions.extensions.gardener.cloud/shoot-dns-service: "true"
    extensions.extensions.gardener.cloud/shoot-networking-filter: "true"
    extensions.extensions.gardener.cloud/shoot-oidc-service: "true"
    name.seed.gardener.cloud/gcp-frankfurt: "true"
    networking.extensions.gardener.cloud/calico: "true"
    operatingsystemconfig.extensions.gardener.cloud/gardenlinux: "true"
    provider.extensions.gardener.cloud/gcp: "true"
    subaccount: subaccount-gcp
  name: f1-gcp
  namespace: garden-kyma
  uid: 7a3acb28-9b9c-4c3c-88c8-0c2efaa0a5b9
spec:
  cloudProfile:
    kind: CloudProfile
    name: gcp
  credentialsBindingName: gcp-account
  dns:
    domain: f1-gcp.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f1-gcp.kyma.example.org
      primary: true
      secretName: dns-credentials
      type: aws-route53
  extensions:
  - disabled: false
    type: shoot-networking-filter
  - providerConfig:
      apiVersion: service.cert.extensions.gardener.cloud/v1alpha1
      kind: CertConfig
      shootIssuers:
        enabled: true
    type: shoot-cert-service
  - providerConfig:
      apiVersion: service.dns.extensions.gardener.cloud/v1alpha1
      dnsProviderReplication:
        enabled: true
      kind: DNSConfig
      providers:
      - credentials: shoot-dns-service-dns-credentials
        domains:
          include:
          - f1-gcp.kyma.example.org
        type: aws-route53
      syncProvidersFromShootSpecDNS: true
    type: shoot-dns-service
  - disabled: false
    type: shoot-oidc-service
  - providerConfig:
      apiVersion: service.auditlog.extensions.gardener.cloud/v1alpha1
      kind: AuditlogConfig
      secretReferenceName: auditlog-credentials
      serviceURL: https://audit.example.org
      tenantID: gcp-europe-west3
      type: standard
    type: shoot-auditlog-service
  kubernetes:
    kubeAPIServer:
      auditConfig:
        auditPolicy:
          configMapRef:
            name: audit-policy
      defaultNotReadyTolerationSeconds: 300
      defaultUnreachableTolerationSeconds: 300
      encryptionConfig:
        provider:
          type: aescbc
      eventTTL: 1h0m0s
      logging:
        verbosity: 2
      requests:
        maxMutatingInflight: 200
        maxNonMutatingInflight: 400
      serviceAccountConfig:
        extendTokenExpiration: false
        maxTokenExpiration: 720h0m0s
      structuredAuthentication:
        configMapName: structured-auth-config-f1-gcp
    kubeControllerManager:
      nodeCIDRMaskSize: 24
      nodeMonitorGracePeriod: 40s
    kubeProxy:
      enabled: true
      mode: IPTables
    kubeScheduler:
      profile: balanced
    kubelet:
      failSwapOn: true
      imageGCHighThresholdPercent: 50
      imageGCLowThresholdPercent: 40
      imageMaximumGCAge: 0s
      imageMinimumGCAge: 2m0s
      kubeReserved:
        cpu: 80m
        memory: 1Gi
        pid: 20k
      serializeImagePulls: true
    version: 1.34.3
    verticalPodAutoscaler:
      cpuHistogramDecayHalfLife: 24h0m0s
      enabled: true
      evictAfterOOMThreshold: 10m0s
      evictionRateBurst: 1
      evictionRateLimit: -1
      evictionTolerance: 0.5
      memoryAggregationInterval: 24h0m0s
      memoryAggregationIntervalCount: 8
      memoryHistogramDecayHalfLife: 24h0m0s
      recommendationLowerBoundCPUPercentile: 0.5
      recommendationLowerBoundMemoryPercentile: 0.5
      recommendationMarginFraction: 0.15
      recommendationUpperBoundCPUPercentile: 0.95
      recommendationUpperBoundMemoryPercentile: 0.95
      recommenderInterval: 1m0s
      recommenderUpdateWorkerCount: 10
      targetCPUPercentile: 0.9
      targetMemoryPercentile: 0.9
      updaterInterval: 1m0s
  maintenance:
    autoRotation:
      credentials:
        etcdEncryptionKey:
          rotationPeriod: 672h0m0s
    autoUpdate:
      kubernetesVersion: true
      machineImageVersion: false
    timeWindow:
      begin: 200000+0000
      end: 210000+0000
  networking:
    ipFamilies:
    - IPv4
    nodes: 10.250.0.0/16
    pods: 10.96.0.0/13
    services: 10.104.0.0/13
    type: calico
  provider:
    controlPlaneConfig:
      apiVersion: gcp.provider.extensions.gardener.cloud/v1alpha1
      kind: ControlPlaneConfig
      zone: europe-west3-a
    infrastructureConfig:
      apiVersion: gcp.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        worker: 10.250.0.0/16
        workers: 10.250.0.0/16
    type: gcp
    workers:
    - cri:
        name: containerd
      machine:
        architecture: amd64
        image:
          name: gardenlinux
          version: 1877.8.0
        type: n2-standard-2
      machineControllerManager:
        machineDrainTimeout: 15m0s
        maxEvictRetries: 2
      maxSurge: 3
      maxUnavailable: 0
      maximum: 20
      minimum: 3
      name: cpu-worker-0
      systemComponents:
        allow: true
      updateStrategy: AutoRollingUpdate
      volume:
        size: 80Gi
        type: pd-balanced
      zones:
      - europe-west3-a
      - europe-west3-b
      - europe-west3-c
    workersSettings:
      sshAccess:
        enabled: false
  purpose: production
  region: europe-west3
  resources:
  - name: auditlog-credentials
    resourceRef:
      apiVersion: v1
      kind: Secret
      name: auditlog-secret
  schedulerName: default-scheduler
  seedName: gcp-frankfurt
  systemComponents:
    coreDNS:
      autoscaling:
        mode: horizontal
status:
  advertisedAddresses:
  - name: external
    url: https://127.0.0.1:46021
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has begun
    lastUpdateTime: "2026-12-27T11:18:03Z"
    progress: 10
    state: Processing
    type: Reconcile
  observedGeneration: 3
  seedName: gcp-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"4c96f1ca-dc51-4918-bd44-7fe454d8126e","generation":1,"parts":{"accounts":"dFoP1YLl","credentials":"_3DIcsbi","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"vGPdqIGX"},"pools":{"cpu-worker-0":{"machine/type":"FvbCpHYg","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"vGPdqIGX"}},"operation":1}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f1-gdch
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    shoot.gardener.cloud/tasks: deployInfrastructure,deployDNSRecordInternal,deployDNSRecordExternal,deployDNSRecordIngress
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - gardener
  generation: 3
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
    extensions.extensions.gardener.cloud/shoot-auditlog-service: "true"
    extensions.extensions.gardener.cloud/shoot-cert-service: "true"
    extensions.extensions.gardener.cloud/shoot-dns-service: "true"
    extensions.extensions.gardener.cloud/shoot-networking-filter: "true"
    extensions.extensions.gardener.cloud/shoot-oidc-service: "true"
    name.seed.gardener.cloud/gdch-west: "true"
    networking.extensions.gardener.cloud/calico: "true"
    operatingsystemconfig.extensions.gardener.cloud/gardenlinux: "true"
    provider.extensions.gardener.cloud/gdch: "true"
    subaccount: subaccount-gdch
  name: f1-gdch
  namespace: garden-kyma
  uid: c9cc6878-33b4-4b5c-81a0-18515b2121c9
spec:
  cloudProfile:
    kind: CloudProfile
    name: cat
  credentialsBindingName: gdch-account
  dns:
    domain: f1-gdch.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f1-gdch.kyma.example.org
      primary: true
      secretName: dns-credentials
      type: aws-route53
  extensions:
  - disabled: false
    type: shoot-networking-filter
  - providerConfig:
      apiVersion: service.cert.extensions.gardener.cloud/v1alpha1
      kind: CertConfig
      shootIssuers:
        enabled: true
    type: shoot-cert-service
  - providerConfig:
      apiVersion: service.dns.extensions.gardener.cloud/v1alpha1
      dnsProviderReplication:
        enabled: true
      kind: DNSConfig
      providers:
      - credentials: shoot-dns-service-dns-credentials
        domains:
          include:
          - f1-gdch.kyma.example.org
        type: aws-route53
      syncProvidersFromShootSpecDNS: true
    type: shoot-dns-service
  - disabled: false
    type: shoot-oidc-service
  - providerConfig:
      apiVersion: service.auditlog.extensions.gardener.cloud/v1alpha1
      kind: AuditlogConfig
      secretReferenceName: auditlog-credentials
      serviceURL: https://audit.example.org
      tenantID: gdch-gdc-west1
      type: standard
    type: shoot-auditlog-service
  hibernation:
    enabled: true
  kubernetes:
    kubeAPIServer:
      auditConfig:
        auditPolicy:
          configMapRef:
            name: audit-policy
      defaultNotReadyTolerationSeconds: 300
      defaultUnreachableTolerationSeconds: 300
      encryptionConfig:
        provider:
          type: aescbc
      eventTTL: 1h0m0s
      logging:
        verbosity: 2
      requests:
        maxMutatingInflight: 200
        maxNonMutatingInflight: 400
      serviceAccountConfig:
        extendTokenExpiration: false
        maxTokenExpiration: 720h0m0s
      structuredAuthentication:
        configMapName: structured-auth-config-f1-gdch
    kubeControllerManager:
      nodeCIDRMaskSize: 24
      nodeMonitorGracePeriod: 40s
    kubeProxy:
      enabled: true
      mode: IPTables
    kubeScheduler:
      profile: balanced
    kubelet:
      failSwapOn: true
      imageGCHighThresholdPercent: 50
      imageGCLowThresholdPercent: 40
      imageMaximumGCAge: 0s
      imageMinimumGCAge: 2m0s
      kubeReserved:
        cpu: 80m
        memory: 1Gi
        pid: 20k
      serializeImagePulls: true
    version: 1.34.3
    verticalPodAutoscaler:
      cpuHistogramDecayHalfLife: 24h0m0s
      enabled: true
      evictAfterOOMThreshold: 10m0s
      evictionRateBurst: 1
      evictionRateLimit: -1
      evictionTolerance: 0.5
      memoryAggregationInterval: 24h0m0s
      memoryAggregationIntervalCount: 8
      memoryHistogramDecayHalfLife: 24h0m0s
      recommendationLowerBoundCPUPercentile: 0.5
      recommendationLowerBoundMemoryPercentile: 0.5
      recommendationMarginFraction: 0.15
      recommendationUpperBoundCPUPercentile: 0.95
      recommendationUpperBoundMemoryPercentile: 0.95
      recommenderInterval: 1m0s
      recommenderUpdateWorkerCount: 10
      targetCPUPercentile: 0.9
      targetMemoryPercentile: 0.9
      updaterInterval: 1m0s
  maintenance:
    autoRotation:
      credentials:
        etcdEncryptionKey:
          rotationPeriod: 672h0m0s
    autoUpdate:
      kubernetesVersion: true
      machineImageVersion: false
    timeWindow:
      begin: 160000+0000
      end: 170000+0000
  networking:
    ipFamilies:
    - IPv4
    nodes: 10.250.0.0/16
    pods: 10.96.0.0/13
    providerConfig:
      apiVersion: calico.networking.extensions.gardener.cloud/v1alpha1
      kind: NetworkConfig
      overlay:
        enabled: true
      vxlan:
        enabled: true
    services: 10.104.0.0/13
    type: calico
  provider:
    controlPlaneConfig:
      apiVersion: gdch.provider.extensions.gardener.gdc.goog/v1alpha1
      kind: ControlPlaneConfig
    infrastructureConfig:
      apiVersion: gdch.provider.extensions.gardener.gdc.goog/v1alpha1
      enableEgress: true
      kind: InfrastructureConfig
      networks:
        nodeCIDR: 10.250.0.0/16
        parentReference:
          name: kyma-subnet
        zones:
        - CIDR: 10.250.0.0/17
          name: gdc-west1-a
        - CIDR: 10.250.128.0/17
          name: gdc-west1-b
    type: gdch
    workers:
    - cri:
        name: containerd
      machine:
        architecture: amd64
        image:
          name: gardenlinux
          version: 1877.8.0
        type: n3-standard-4
      machineControllerManager:
        machineDrainTimeout: 15m0s
        maxEvictRetries: 2
      maxSurge: 3
      maxUnavailable: 0
      maximum: 10
      minimum: 3
      name: cpu-worker-0
      systemComponents:
        allow: true
      updateStrategy: AutoRollingUpdate
      zones:
      - gdc-west1-a
      - gdc-west1-b
    workersSettings:
      sshAccess:
        enabled: false
  purpose: production
  region: gdc-west1
  resources:
  - name: auditlog-credentials
    resourceRef:
      apiVersion: v1
      kind: Secret
      name: auditlog-secret
  schedulerName: default-scheduler
  seedName: gdch-west
  seedSelector:
    matchLabels:
      seed.gardener.cloud/region: gdc-west1
  systemComponents:
    coreDNS:
      autoscaling:
        mode: horizontal
status:
  advertisedAddresses:
  - name: external
    url: https://127.0.0.1:42483
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: true
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:18:03Z"
    progress: 100
    state: Succeeded
    type: Reconcile
  observedGeneration: 3
  seedName: gdch-west
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f1-openstack
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    shoot.gardener.cloud/tasks: deployInfrastructure,deployDNSRecordInternal,deployDNSRecordExternal,deployDNSRecordIngress
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - gardener
  generation: 2
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
    extensions.extensions.gardener.cloud/shoot-auditlog-service: "true"
    extensions.extensions.gardener.cloud/shoot-cert-service: "true"
    extensions.extensions.gardener.cloud/shoot-dns-service: "true"
    extensions.extensions.gardener.cloud/shoot-networking-filter: "true"
    extensions.extensions.gardener.cloud/shoot-oidc-service: "true"
    name.seed.gardener.cloud/openstack-rot: "true"
    networking.extensions.gardener.cloud/calico: "true"
    operatingsystemconfig.extensions.gardener.cloud/gardenlinux: "true"
    provider.extensions.gardener.cloud/openstack: "true"
    subaccount: subaccount-openstack
  name: f1-openstack
  namespace: garden-kyma
  uid: 8aca2b6e-d849-4afb-b375-47014caf3553
spec:
  cloudProfile:
    kind: CloudProfile
    name: converged-cloud-kyma
  credentialsBindingName: openstack-account
  dns:
    domain: f1-openstack.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f1-openstack.kyma.example.org
      primary: true
      secretName: dns-credentials
      type: aws-route53
  exposureClassName: converged-cloud-internet
  extensions:
  - disabled: false
    type: shoot-networking-filter
  - providerConfig:
      apiVersion: service.cert.extensions.gardener.cloud/v1alpha1
      kind: CertConfig
      shootIssuers:
        enabled: true
    type: shoot-cert-service
  - providerConfig:
      apiVersion: service.dns.extensions.gardener.cloud/v1alpha1
      dnsProviderReplication:
        enabled: true
      kind: DNSConfig
      providers:
      - credentials: shoot-dns-service-dns-credentials
        domains:
          include:
          - f1-openstack.kyma.example.org
        type: aws-route53
      syncProvidersFromShootSpecDNS: true
    type: shoot-dns-service
  - disabled: false
    type: shoot-oidc-service
  - providerConfig:
      apiVersion: service.auditlog.extensions.gardener.cloud/v1alpha1
      kind: AuditlogConfig
      secretReferenceName: auditlog-credentials
      serviceURL: https://audit.example.org
      tenantID: openstack-eu-de-1
      type: standard
    type: shoot-auditlog-service
  kubernetes:
    kubeAPIServer:
      auditConfig:
        auditPolicy:
          configMapRef:
            name: audit-policy
      defaultNotReadyTolerationSeconds: 300
      defaultUnreachableTolerationSeconds: 300
      encryptionConfig:
        provider:
          type: aescbc
      eventTTL: 1h0m0s
      logging:
        verbosity: 2
      requests:
        maxMutatingInflight: 200
        maxNonMutatingInflight: 400
      serviceAccountConfig:
        extendTokenExpiration: false
        maxTokenExpiration: 720h0m0s
      structuredAuthentication:
        configMapName: structured-auth-config-f1-openstack
    kubeControllerManager:
      nodeCIDRMaskSize: 24
      nodeMonitorGracePeriod: 40s
    kubeProxy:
      enabled: true
      mode: IPTables
    kubeScheduler:
      profile: balanced
    kubelet:
      failSwapOn: true
      imageGCHighThresholdPercent: 50
      imageGCLowThresholdPercent: 40
      imageMaximumGCAge: 0s
      imageMinimumGCAge: 2m0s
      kubeReserved:
        cpu: 80m
        memory: 1Gi
        pid: 20k
      serializeImagePulls: true
    version: 1.34.3
    verticalPodAutoscaler:
      cpuHistogramDecayHalfLife: 24h0m0s
      enabled: true
      evictAfterOOMThreshold: 10m0s
      evictionRateBurst: 1
      evictionRateLimit: -1
      evictionTolerance: 0.5
      memoryAggregationInterval: 24h0m0s
      memoryAggregationIntervalCount: 8
      memoryHistogramDecayHalfLife: 24h0m0s
      recommendationLowerBoundCPUPercentile: 0.5
      recommendationLowerBoundMemoryPercentile: 0.5
      recommendationMarginFraction: 0.15
      recommendationUpperBoundCPUPercentile: 0.95
      recommendationUpperBoundMemoryPercentile: 0.95
      recommenderInterval: 1m0s
      recommenderUpdateWorkerCount: 10
      targetCPUPercentile: 0.9
      targetMemoryPercentile: 0.9
      updaterInterval: 1m0s
  maintenance:
    autoRotation:
      credentials:
        etcdEncryptionKey:
          rotationPeriod: 672h0m0s
    autoUpdate:
      kubernetesVersion: true
      machineImageVersion: false
    timeWindow:
      begin: 010000+0000
      end: 020000+0000
  networking:
    ipFamilies:
    - IPv4
    nodes: 10.250.0.0/16
    pods: 10.96.0.0/13
    services: 10.104.0.0/13
    type: calico
  provider:
    controlPlaneConfig:
      apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
      kind: ControlPlaneConfig
      loadBalancerProvider: f5
    infrastructureConfig:
      apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
      floatingPoolName: FloatingIP-external-kyma-01
      kind: InfrastructureConfig
      networks:
        worker: ""
        workers: 10.250.0.0/16
    type: openstack
    workers:
    - cri:
        name: containerd
      machine:
        architecture: amd64
        image:
          name: gardenlinux
          version: 1877.8.0
        type: g_c2_m8
      machineControllerManager:
        machineDrainTimeout: 15m0s
        maxEvictRetries: 2
      maxSurge: 3
      maxUnavailable: 0
      maximum: 10
      minimum: 3
      name: cpu-worker-0
      systemComponents:
        allow: true
      updateStrategy: AutoRollingUpdate
      zones:
      - eu-de-1a
      - eu-de-1b
      - eu-de-1d
    workersSettings:
      sshAccess:
        enabled: false
  purpose: production
  region: eu-de-1
  resources:
  - name: auditlog-credentials
    resourceRef:
      apiVersion: v1
      kind: Secret
      name: auditlog-secret
  schedulerName: default-scheduler
  seedName: openstack-rot
  systemComponents:
    coreDNS:
      autoscaling:
        mode: horizontal
status:
  advertisedAddresses:
  - name: external
    url: https://127.0.0.1:43895
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:17:48Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: openstack-rot
  technicalID: ""
  uid: ""
