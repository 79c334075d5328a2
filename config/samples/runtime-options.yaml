# A cluster on AWS with an API server ACL, dual stack, maxPods, a gVisor pool and NVIDIA OpenShell.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: demo-options
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: demo-options
    kyma-project.io/instance-id: instance-options
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/subaccount-id: subaccount-options
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/region: eu-central-1
    operator.kyma-project.io/kyma-name: demo-options
spec:
  shoot:
    name: d-options
    purpose: production
    platformRegion: cf-eu10
    region: eu-central-1
    secretBindingName: aws-account
    enforceSeedLocation: true
    enableNvidiaOpenshell: true
    kubernetes:
      kubeAPIServer:
        acl:
          allowedCIDRs: [198.51.100.0/24]
    provider:
      type: aws
      workers:
        - machine: {type: m6i.large}
          zones: [eu-central-1a, eu-central-1b, eu-central-1c]
          minimum: 3
          maximum: 10
          maxSurge: 3
          maxUnavailable: 0
          kubernetes:
            kubelet: {maxPods: 200}
      additionalWorkers:
        - name: sandbox
          machine: {type: m6i.large}
          zones: [eu-central-1a]
          minimum: 1
          maximum: 3
          cri:
            name: containerd
            containerRuntimes: [{type: gvisor}]
    networking:
      dualStack: true
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
  security:
    administrators: [admin@example.org]
    networking:
      filter:
        egress: {enabled: true}
