# KEB turns the missing login into an empty entry. The shared tenant stays.
spec:
  shoot:
    kubernetes: {kubeAPIServer: {additionalOidcConfig: [{}], acl: {allowedCIDRs: [203.0.113.0/25]}}}
    provider:
      additionalWorkers:
        - name: batch
          machine: {type: c7i.4xlarge}
          volume: {type: gp3, size: 120Gi}
          zones: [eu-central-1c]
          labels: {tier: ""}
          taints: [{key: batch, effect: NoSchedule}]
          minimum: 0
          maximum: 2
          maxSurge: 1
          maxUnavailable: 0
