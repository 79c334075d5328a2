# The operator's configuration, as the sandbox and the tests use it. docs/configuration.md lists all keys.
cluster:
  defaultSharedIASTenant:
    issuerURL: https://shared.example.org
    clientID: kyma-shared
    usernameClaim: sub
    usernamePrefix: "-"
    groupsClaim: groups
    signingAlgs: [RS256]
converter:
  gardener:
    projectName: kyma
    enableCredentialBinding: true
  kubernetes:
    defaultVersion: "1.34.3"
    enableKubernetesVersionAutoUpdate: true
    defaultOperatorOidc:
      issuerURL: https://sre.example.org
      clientID: kyma-sre
      usernameClaim: sub
      usernamePrefix: "-"
      groupsClaim: groups
    kubeApiServer:
      acl:
        configMapName: acl-ip-list
  machineImage:
    defaultName: gardenlinux
    defaultVersion: "1877.8.0"
  dns:
    domainPrefix: kyma.example.org
    providerType: aws-route53
    secretName: dns-credentials
  provider:
    aws:
      enableIMDSv2: true
    gdch:
      parentReferenceName: kyma-subnet
  networking:
    enableDualStackIP: true
  auditLogging:
    policyConfigMapName: audit-policy
    tenantConfigPath: audit-tenants.yaml
  maintenanceWindow:
    windowMapPath: maintenance-windows.yaml
  tolerations:
    ap-south-1:
      - key: kyma-dedicated
