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
  name: structured-auth-config-d-aws
  namespace: garden-kyma
---
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  annotations:
    infrastructuremanager.kyma-project.io/runtime-generation: "1"
    infrastructuremanager.kyma-project.io/runtime-id: demo-aws
    shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
    shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
  labels:
    account: demo-account
    subaccount: subaccount-aws
  name: d-aws
  namespace: garden-kyma
spec:
  cloudProfile:
    kind: CloudProfile
    name: aws
  credentialsBindingName: aws-account
  dns:
    domain: d-aws.kyma.example.org
    providers:
    - credentialsRef:
        apiVersion: v1
        kind: Secret
        name: dns-credentials
      domains:
        include:
        - d-aws.kyma.example.org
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
          - d-aws.kyma.example.org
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
      serviceAccountConfig:
        extendTokenExpiration: false
        maxTokenExpiration: 720h0m0s
      structuredAuthentication:
        configMapName: structured-auth-config-d-aws
    version: 1.34.3
  maintenance:
    autoUpdate:
      kubernetesVersion: true
      machineImageVersion: false
    timeWindow:
      begin: 010000+0100
      end: 040000+0100
  networking:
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
    - machine:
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
  seedSelector:
    matchLabels:
      seed.gardener.cloud/region: eu-central-1
