# Recorded by format2_record_test.go. Do not edit.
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
    infrastructuremanager.kyma-project.io/revision: 1df8b789-e00c-4da1-a5d8-c379117d78b1/ET5vupJi/276
  creationTimestamp: "2026-12-30T06:54:24Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-edited
  namespace: garden-kyma
  uid: f20398ed-b850-4855-a9cd-dbc6621102a6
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
  creationTimestamp: "2026-12-30T06:54:36Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-failed
  namespace: garden-kyma
  uid: 0c7c76a2-620d-4ff8-a40b-57473cdfa375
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
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-forced
  namespace: garden-kyma
  uid: 8d66ee6f-dfc4-449a-a7a3-7802478fd88f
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
  creationTimestamp: "2026-12-30T06:54:35Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-held
  namespace: garden-kyma
  uid: 4afa0a92-6350-44f9-b8de-aefeba34648e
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
  creationTimestamp: "2026-12-30T06:54:35Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-protected
  namespace: garden-kyma
  uid: 0e2eac27-fb0a-42ad-b9a7-56e93c2e99a2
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
  creationTimestamp: "2026-12-30T06:54:36Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-rescued
  namespace: garden-kyma
  uid: d021747a-8df3-4f4a-b3f8-24764e37fa1c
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
  creationTimestamp: "2026-12-30T06:54:36Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-spared
  namespace: garden-kyma
  uid: c155c30c-f592-47aa-8e17-836a24ddbaab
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
        - kyma-sre-2
        url: https://sre.example.org
    kind: AuthenticationConfiguration
kind: ConfigMap
metadata:
  annotations:
    infrastructuremanager.kyma-project.io/revision: fd86919a-0d5c-4668-98b9-719290734127//356
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-updating
  namespace: garden-kyma
  uid: 81810da1-2ec1-411b-9d6f-521a688e3843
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
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - gardener.cloud/reference-protection
  name: structured-auth-config-f2-waiting
  namespace: garden-kyma
  uid: 8abf7f65-ce58-4923-89c4-a258d0dc3f6f
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"1df8b789-e00c-4da1-a5d8-c379117d78b1","generation":4,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","login":"ET5vupJi","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"batch":{"machine/type":"5fCHOois","maximum":"TgdAhWK-","minimum":"X-zrZv_I","zones":"m5UQ34MD"},"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"login":"1df8b789-e00c-4da1-a5d8-c379117d78b1/ET5vupJi/276","operation":3}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":3,"startTime":"2026-12-30T06:54:38Z","cause":"Spec","changes":"configMap[structured-auth-config-f2-edited]"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "4"
    infrastructuremanager.kyma-project.io/runtime-id: f2-edited
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:24Z"
  finalizers:
  - gardener.cloud/reference-protection
  - gardener
  generation: 4
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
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
  name: f2-edited
  namespace: garden-kyma
  uid: 107c1785-7b22-46bc-a40f-ca872021106a
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-edited.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-edited.kyma.example.org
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
          - f2-edited.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-edited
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
    url: https://127.0.0.1:38003
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:27Z"
    lastUpdateTime: "2026-12-30T06:54:27Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:27Z"
    lastUpdateTime: "2026-12-30T06:54:27Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:27Z"
    lastUpdateTime: "2026-12-30T06:54:27Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:27Z"
    lastUpdateTime: "2026-12-30T06:54:27Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:27Z"
    lastUpdateTime: "2026-12-30T06:54:27Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:38Z"
    progress: 100
    state: Succeeded
    type: Reconcile
  observedGeneration: 4
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"9739e99f-71b1-410a-889b-5f25cc3b1574","generation":2,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","version":"uNcoLxUW","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"operation":2}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":2,"startTime":"2026-12-30T06:54:39Z","cause":"Rollout","rollout":"halted","changes":"spec.kubernetes.version"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "2"
    infrastructuremanager.kyma-project.io/runtime-id: f2-failed
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:36Z"
  finalizers:
  - gardener
  - gardener.cloud/reference-protection
  generation: 3
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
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
  name: f2-failed
  namespace: garden-kyma
  uid: bfa13b61-69da-452b-a9ca-8267b7ebb87d
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-failed.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-failed.kyma.example.org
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
          - f2-failed.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-failed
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
    version: 1.34.5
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
    url: https://127.0.0.1:46371
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastErrors:
  - codes:
    - ERR_INFRA_UNAUTHORIZED
    description: the cloud provider refused the request
  lastOperation:
    description: the cloud provider refused the request
    lastUpdateTime: "2026-12-30T06:54:39Z"
    progress: 50
    state: Failed
    type: Reconcile
  observedGeneration: 3
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"8ded0f45-e87f-4859-8d22-e05c3cdd7299","generation":1,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"operation":1}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":1,"startTime":"2026-12-30T06:54:37Z","cause":"Create"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f2-forced
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - gardener
  - gardener.cloud/reference-protection
  generation: 2
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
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
  name: f2-forced
  namespace: garden-kyma
  uid: 8ca8be70-4d80-49e6-b126-d61c15b22b0e
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-forced.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-forced.kyma.example.org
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
          - f2-forced.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-forced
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
    url: https://127.0.0.1:46371
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:37Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"7d57919f-3189-4bc5-be1b-2af04eeb09fd","generation":1,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"operation":1}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":1,"startTime":"2026-12-30T06:54:35Z","cause":"Create"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f2-held
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:35Z"
  finalizers:
  - gardener
  - gardener.cloud/reference-protection
  generation: 2
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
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
  name: f2-held
  namespace: garden-kyma
  uid: e3adf21d-85b4-4452-ac1b-9514c9d604b2
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-held.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-held.kyma.example.org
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
          - f2-held.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-held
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
    url: https://127.0.0.1:46371
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:35Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"77980f42-7b1b-442b-9648-978d958ed0fb","generation":1,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"operation":1}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":1,"startTime":"2026-12-30T06:54:35Z","cause":"Create"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f2-protected
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:35Z"
  finalizers:
  - gardener.cloud/reference-protection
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
    name.seed.gardener.cloud/aws-frankfurt: "true"
    networking.extensions.gardener.cloud/calico: "true"
    operatingsystemconfig.extensions.gardener.cloud/gardenlinux: "true"
    provider.extensions.gardener.cloud/aws: "true"
    subaccount: subaccount-aws
  name: f2-protected
  namespace: garden-kyma
  uid: 5feca140-5c20-48d5-a4ab-9ba4fd8b9dbc
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-protected.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-protected.kyma.example.org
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
          - f2-protected.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-protected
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
    url: https://127.0.0.1:46371
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    lastUpdateTime: "2026-12-30T06:54:35Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:35Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"2eaf0036-b93d-4716-806a-3ba23f32e554","generation":1,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"operation":1}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":1,"startTime":"2026-12-30T06:54:36Z","cause":"Create"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f2-rescued
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:36Z"
  finalizers:
  - gardener
  - gardener.cloud/reference-protection
  generation: 2
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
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
  name: f2-rescued
  namespace: garden-kyma
  uid: d0d83a13-4323-48f9-837c-2cdf36356fee
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-rescued.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-rescued.kyma.example.org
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
          - f2-rescued.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-rescued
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
    url: https://127.0.0.1:46371
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:36Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"67fa36ed-ee52-4a06-95a1-ae085b388007","generation":1,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"operation":1}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":1,"startTime":"2026-12-30T06:54:36Z","cause":"Create"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f2-spared
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:36Z"
  finalizers:
  - gardener
  - gardener.cloud/reference-protection
  generation: 2
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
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
  name: f2-spared
  namespace: garden-kyma
  uid: f0a90500-ebcf-470c-81cc-f0a1d2922765
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-spared.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-spared.kyma.example.org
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
          - f2-spared.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-spared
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
    url: https://127.0.0.1:46371
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    lastUpdateTime: "2026-12-30T06:54:36Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:36Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"fd86919a-0d5c-4668-98b9-719290734127","generation":1,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"login":"fd86919a-0d5c-4668-98b9-719290734127//356","operation":2}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":2,"startTime":"2026-12-30T06:54:39Z","cause":"Rollout","rollout":"running","changes":"spec.provider.workers[cpu-worker-0].machine.image.version,
      configMap[structured-auth-config-f2-updating]"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f2-updating
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - gardener
  - gardener.cloud/reference-protection
  generation: 3
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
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
  name: f2-updating
  namespace: garden-kyma
  uid: be7a0dad-694a-4ba9-ba23-e6e6a6ed6d5a
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-updating.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-updating.kyma.example.org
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
          - f2-updating.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-updating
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
          version: 1877.10.0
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
    url: https://127.0.0.1:46371
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has begun
    lastUpdateTime: "2026-12-30T06:54:40Z"
    progress: 10
    state: Processing
    type: Reconcile
  observedGeneration: 3
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    gardener.cloud/created-by: system:serviceaccount:garden-kyma:kim
    infrastructuremanager.kyma-project.io/applied: '{"uid":"9e54b746-cd02-4645-a735-211bdc924d32","generation":1,"parts":{"accounts":"4UAIp-fW","credentials":"0vIPt798","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"l6pqKHTj"},"pools":{"cpu-worker-0":{"machine/type":"5fCHOois","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"l6pqKHTj"}},"operation":1}'
    infrastructuremanager.kyma-project.io/last-change: '{"serial":1,"startTime":"2026-12-30T06:54:37Z","cause":"Create"}'
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: f2-waiting
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - gardener
  - gardener.cloud/reference-protection
  generation: 2
  labels:
    account: demo-account
    dnsrecord.extensions.gardener.cloud/aws-route53: "true"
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
  name: f2-waiting
  namespace: garden-kyma
  uid: 781655de-1301-43d8-9cad-3f1d6e2ad7ca
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: f2-waiting.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - f2-waiting.kyma.example.org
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
          - f2-waiting.kyma.example.org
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
      tenantID: aws-eu-central-1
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
        configMapName: structured-auth-config-f2-waiting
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
    url: https://127.0.0.1:46371
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: APIServerAvailable
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ControlPlaneHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: ObservabilityComponentsHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: EveryNodeReady
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    lastUpdateTime: "2026-12-30T06:54:37Z"
    message: The check has found no fault
    reason: HealthCheckSucceeded
    status: "True"
    type: SystemComponentsHealthy
  gardener:
    id: ""
    name: ""
    version: ""
  hibernated: false
  lastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:37Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 2
  seedName: aws-frankfurt
  technicalID: ""
  uid: ""
