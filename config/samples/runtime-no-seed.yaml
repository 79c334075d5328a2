# Fails at once with SeedNotFound: the sandbox has no usable Seed in this region.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: demo-no-seed
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: demo-no-seed
    kyma-project.io/instance-id: instance-no-seed
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/subaccount-id: subaccount-no-seed
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/region: eu-west-2
    operator.kyma-project.io/kyma-name: demo-no-seed
spec:
  shoot:
    name: d-no-seed
    purpose: production
    platformRegion: cf-eu10
    region: eu-west-2
    secretBindingName: aws-account
    enforceSeedLocation: true
    provider:
      type: aws
      workers:
        - machine: {type: m6i.large}
          zones: [eu-west-2a, eu-west-2b, eu-west-2c]
          minimum: 3
          maximum: 10
          maxSurge: 3
          maxUnavailable: 0
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
  security:
    administrators: [admin@example.org]
    networking:
      filter:
        egress: {enabled: true}
