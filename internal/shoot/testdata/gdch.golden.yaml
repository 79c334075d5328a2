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
    name: structured-auth-config-d-gdch
    namespace: garden-kyma
- apiVersion: core.gardener.cloud/v1beta1
  kind: Shoot
  metadata:
    annotations:
      infrastructuremanager.kyma-project.io/applied: '{"uid":"uid","generation":1,"parts":{"accounts":"dFoP1YLl","credentials":"_3DIcsbi","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"vGPdqIGX"},"pools":{"cpu-worker-0":{"machine/type":"FvbCpHYg","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"vGPdqIGX"}},"operation":1}'
      infrastructuremanager.kyma-project.io/runtime-generation: "1"
      infrastructuremanager.kyma-project.io/runtime-id: demo-gdch
      shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
      shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
      shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    labels:
      account: demo-account
      subaccount: subaccount-gdch
    name: d-gdch
    namespace: garden-kyma
    resourceVersion: "1"
  spec:
    cloudProfile:
      kind: CloudProfile
      name: cat
    credentialsBindingName: gdch-account
    dns:
      domain: d-gdch.kyma.example.org
      providers:
      - credentialsRef:
          apiVersion: v1
          kind: Secret
          name: dns-credentials
        domains:
          include:
          - d-gdch.kyma.example.org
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
            - d-gdch.kyma.example.org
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
          configMapName: structured-auth-config-d-gdch
      version: 1.34.3
    maintenance:
      autoUpdate:
        kubernetesVersion: true
        machineImageVersion: false
    networking:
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
      - machine:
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
    seedSelector:
      matchLabels:
        seed.gardener.cloud/region: gdc-west1
  status:
    gardener:
      id: ""
      name: ""
      version: ""
    hibernated: false
    technicalID: ""
    uid: ""
