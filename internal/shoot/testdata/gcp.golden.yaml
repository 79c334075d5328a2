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
    name: structured-auth-config-d-gcp
    namespace: garden-kyma
- apiVersion: core.gardener.cloud/v1beta1
  kind: Shoot
  metadata:
    annotations:
      infrastructuremanager.kyma-project.io/applied: '{"uid":"uid","generation":1,"parts":{"accounts":"v5qa6sUE","credentials":"G3hAhu0R","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"7QAZNczW"},"pools":{"cpu-worker-0":{"machine/type":"7se7HJ0e","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"7QAZNczW"}},"operation":1}'
      infrastructuremanager.kyma-project.io/runtime-generation: "1"
      infrastructuremanager.kyma-project.io/runtime-id: demo-gcp
      shoot.gardener.cloud/cleanup-extended-apis-finalize-grace-period-seconds: "120"
      shoot.gardener.cloud/cleanup-kubernetes-resources-finalize-grace-period-seconds: "120"
      shoot.gardener.cloud/cleanup-webhooks-finalize-grace-period-seconds: "60"
    labels:
      account: demo-account
      subaccount: subaccount-gcp
    name: d-gcp
    namespace: garden-kyma
    resourceVersion: "1"
  spec:
    cloudProfile:
      kind: CloudProfile
      name: gcp
    credentialsBindingName: gcp-account
    dns:
      domain: d-gcp.kyma.example.org
      providers:
      - credentialsRef:
          apiVersion: v1
          kind: Secret
          name: dns-credentials
        domains:
          include:
          - d-gcp.kyma.example.org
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
            - d-gcp.kyma.example.org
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
        serviceAccountConfig:
          extendTokenExpiration: false
          maxTokenExpiration: 720h0m0s
        structuredAuthentication:
          configMapName: structured-auth-config-d-gcp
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
      - machine:
          image:
            name: gardenlinux
            version: 1877.8.0
          type: n2-standard-2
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
  status:
    gardener:
      id: ""
      name: ""
      version: ""
    hibernated: false
    technicalID: ""
    uid: ""
