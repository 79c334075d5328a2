# Empty lists take everything away.
spec:
  security: {administrators: []}
  shoot:
    kubernetes: {kubeAPIServer: {additionalOidcConfig: [], acl: {allowedCIDRs: []}}}
    provider: {additionalWorkers: []}
