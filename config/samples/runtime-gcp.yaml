# A cluster on GCP.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: demo-gcp
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: demo-gcp
    kyma-project.io/instance-id: instance-gcp
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/subaccount-id: subaccount-gcp
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: gcp
    kyma-project.io/region: europe-west3
    operator.kyma-project.io/kyma-name: demo-gcp
spec:
  shoot:
    name: d-gcp
    purpose: production
    platformRegion: cf-eu10
    region: europe-west3
    secretBindingName: gcp-account
    provider:
      type: gcp
      workers:
        - machine: {type: n2-standard-2}
          zones: [europe-west3-a, europe-west3-b, europe-west3-c]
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
