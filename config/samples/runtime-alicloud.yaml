# A cluster on Alibaba Cloud.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: demo-alicloud
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: demo-alicloud
    kyma-project.io/instance-id: instance-alicloud
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/subaccount-id: subaccount-alicloud
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: alicloud
    kyma-project.io/region: cn-shanghai
    operator.kyma-project.io/kyma-name: demo-alicloud
spec:
  shoot:
    name: d-alicloud
    purpose: production
    platformRegion: cf-cn40
    region: cn-shanghai
    secretBindingName: alicloud-account
    enforceSeedLocation: true
    provider:
      type: alicloud
      workers:
        - machine: {type: ecs.g9i.large}
          zones: [cn-shanghai-l, cn-shanghai-m]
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
