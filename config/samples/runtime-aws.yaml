# A cluster on AWS whose control plane stays in its region.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: demo-aws
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: demo-aws
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/subaccount-id: subaccount-aws
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/region: eu-central-1
    operator.kyma-project.io/kyma-name: demo-aws
spec:
  shoot:
    name: d-aws
    purpose: production
    platformRegion: cf-eu10
    region: eu-central-1
    secretBindingName: aws-account
    enforceSeedLocation: true
    provider:
      type: aws
      workers:
        - machine: {type: m6i.large}
          zones: [eu-central-1a, eu-central-1b, eu-central-1c]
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
