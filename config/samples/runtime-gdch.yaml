# A cluster on Google Distributed Cloud Hosted. Its zones are fixed at creation.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: demo-gdch
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: demo-gdch
    kyma-project.io/instance-id: instance-gdch
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/subaccount-id: subaccount-gdch
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: gdch
    kyma-project.io/region: gdc-west1
    operator.kyma-project.io/kyma-name: demo-gdch
spec:
  shoot:
    name: d-gdch
    purpose: production
    platformRegion: cf-eu10
    region: gdc-west1
    secretBindingName: gdch-account
    enforceSeedLocation: true
    provider:
      type: gdch
      workers:
        - machine: {type: n3-standard-4}
          zones: [gdc-west1-a, gdc-west1-b]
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
