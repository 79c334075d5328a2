- apiVersion: v1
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
    name: structured-auth-config-d-alicloud
    namespace: garden-kyma
- apiVersion: core.gardener.cloud/v1beta1
  kind: Shoot
  metadata:
    annotations:
      infrastructuremanager.kyma-project.io/applied: '{"uid":"uid","generation":1,"parts":{"accounts":"ZWRGxh_Z","credentials":"q1yZJP17","euAccess":"cLvdEYPr","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"puW7p2N7"},"pools":{"cpu-worker-0":{"machine/type":"rs9OQ8-K","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"puW7p2N7"}},"operation":1}'
      infrastructuremanager.kyma-project.io/runtime-generation: "1"
      infrastructuremanager.kyma-project.io/runtime-id: demo-alicloud
      shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
      shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
      shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    labels:
      account: demo-account
      subaccount: subaccount-alicloud
    name: d-alicloud
    namespace: garden-kyma
    resourceVersion: "1"
  spec:
    cloudProfile:
      kind: CloudProfile
      name: alicloud
    credentialsBindingName: alicloud-account
    dns:
      domain: d-alicloud.kyma.example.org
      providers:
      - credentialsRef:
          apiVersion: v1
          kind: Secret
          name: dns-credentials
        domains:
          include:
          - d-alicloud.kyma.example.org
        primary: true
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
            - d-alicloud.kyma.example.org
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
        serviceAccountConfig:
          extendTokenExpiration: false
          maxTokenExpiration: 720h0m0s
        structuredAuthentication:
          configMapName: structured-auth-config-d-alicloud
      version: 1.34.3
    maintenance:
      autoUpdate:
        kubernetesVersion: true
        machineImageVersion: false
    networking:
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
      - machine:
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
    seedSelector:
      matchLabels:
        seed.gardener.cloud/region: cn-shanghai
  status:
    gardener:
      id: ""
      name: ""
      version: ""
    hibernated: false
    technicalID: ""
    uid: ""
