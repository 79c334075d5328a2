# A cluster on OpenStack.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: demo-openstack
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: demo-openstack
    kyma-project.io/instance-id: instance-openstack
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/subaccount-id: subaccount-openstack
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: openstack
    kyma-project.io/region: eu-de-1
    operator.kyma-project.io/kyma-name: demo-openstack
spec:
  shoot:
    name: d-openstack
    purpose: production
    platformRegion: cf-eu10
    region: eu-de-1
    secretBindingName: openstack-account
    provider:
      type: openstack
      workers:
        - machine: {type: g_c2_m8}
          zones: [eu-de-1a, eu-de-1b, eu-de-1d]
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
