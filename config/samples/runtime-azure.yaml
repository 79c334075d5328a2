# A cluster on Azure.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: demo-azure
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: demo-azure
    kyma-project.io/instance-id: instance-azure
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/subaccount-id: subaccount-azure
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: azure
    kyma-project.io/region: westeurope
    operator.kyma-project.io/kyma-name: demo-azure
spec:
  shoot:
    name: d-azure
    purpose: production
    platformRegion: cf-eu10
    region: westeurope
    secretBindingName: azure-account
    provider:
      type: azure
      workers:
        - machine: {type: Standard_D2s_v5}
          zones: ["1", "2", "3"]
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
