# A trial: one zone, a cheap disk and a shared account.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: trial
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: trial
    kyma-project.io/instance-id: instance-trial
    kyma-project.io/global-account-id: account-trial
    kyma-project.io/subaccount-id: subaccount-trial
    kyma-project.io/broker-plan-id: plan-trial
    kyma-project.io/broker-plan-name: trial
    kyma-project.io/region: eastus
    operator.kyma-project.io/kyma-name: trial
spec:
  security:
    administrators: [ada@example.org]
    networking: {filter: {egress: {enabled: true}}}
  shoot:
    name: k-trial
    purpose: evaluation
    platformRegion: cf-us21
    region: eastus
    secretBindingName: azure-shared
    networking: {nodes: 10.180.0.0/20, pods: 10.64.0.0/12, services: 10.80.0.0/13}
    provider:
      type: azure
      workers:
        - {machine: {type: Standard_D4_v3}, volume: {type: Standard_LRS, size: 50Gi}, zones: ["3"], minimum: 1, maximum: 1, maxSurge: 1, maxUnavailable: 0}
