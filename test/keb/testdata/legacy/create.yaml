# An old instance with EU access, for which KEB has stored no login.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: legacy
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: legacy
    kyma-project.io/instance-id: instance-legacy
    kyma-project.io/global-account-id: account-legacy
    kyma-project.io/subaccount-id: subaccount-legacy
    kyma-project.io/broker-plan-id: plan-aws
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/region: eu-central-1
    operator.kyma-project.io/kyma-name: legacy
spec:
  security:
    administrators: [ada@example.org]
    networking: {filter: {egress: {enabled: true}, ingress: {enabled: true}}}
  shoot:
    name: k-legacy
    purpose: production
    platformRegion: cf-eu11
    region: eu-central-1
    enforceSeedLocation: true
    controlPlane: {highAvailability: {failureTolerance: {type: zone}}}
    kubernetes: {version: 1.34.3, kubeAPIServer: {oidcConfig: {}}}
    networking: {type: calico, nodes: 10.180.0.0/20, pods: 10.64.0.0/12, services: 10.80.0.0/13}
    provider:
      type: aws
      additionalWorkers: []
      workers:
        - name: cpu-worker-0
          machine: {type: m7i.2xlarge, image: {name: gardenlinux, version: 1877.10.0}}
          volume: {type: gp3, size: 90Gi}
          zones: [eu-central-1b, eu-central-1a, eu-central-1c]
          minimum: 3
          maximum: 6
          maxSurge: 3
          maxUnavailable: 0
