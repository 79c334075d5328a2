# Its region, machine type, account and Seed all come from the folder garden.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: shop
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: shop
    kyma-project.io/instance-id: instance-shop
    kyma-project.io/global-account-id: account-shop
    kyma-project.io/subaccount-id: subaccount-shop
    kyma-project.io/broker-plan-id: plan-aws
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/region: eu-north-1
    operator.kyma-project.io/kyma-name: shop
spec:
  security:
    administrators: [ada@example.org]
  shoot:
    name: c-shop
    region: eu-north-1
    enforceSeedLocation: true
    secretBindingName: our-account
    networking: {nodes: 10.250.0.0/16, pods: 10.96.0.0/13, services: 10.104.0.0/13}
    provider:
      type: aws
      workers:
        - {machine: {type: m8i.large}, zones: [eu-north-1a], minimum: 1, maximum: 3}
