# Recorded by format1_record_test.go. Do not edit.
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-27T11:17:52Z 2026-12-28T11:17:52Z 0bmdsId15R98
      a9pQ3SboqB7y
    operator.kyma-project.io/last-sync: "2026-12-27T11:17:52Z"
  creationTimestamp: "2026-12-27T11:17:52Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: alicloud
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-alicloud
    kyma-project.io/platform-region: cf-cn40
    kyma-project.io/region: cn-shanghai
    kyma-project.io/runtime-id: f1-alicloud
    kyma-project.io/shoot-name: f1-alicloud
    kyma-project.io/subaccount-id: subaccount-alicloud
    operator.kyma-project.io/cluster-name: f1-alicloud
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-alicloud
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f1-alicloud
  namespace: kcp-system
  uid: 36d6e2e1-2f95-4e9a-afec-038fde909834
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-27T11:17:53Z 2026-12-28T11:17:53Z pud2hnrHJruT
      TBOQ4RHPtgwV
    operator.kyma-project.io/last-sync: "2026-12-27T11:17:53Z"
  creationTimestamp: "2026-12-27T11:17:53Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f1-aws
    kyma-project.io/shoot-name: f1-aws
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f1-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f1-aws
  namespace: kcp-system
  uid: bcbd6ac4-6a19-47dd-9a45-5e8da287288e
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-27T11:17:50Z 2026-12-28T11:17:50Z xg_OJlofL-cU
      S9M2xUDETJx6
    operator.kyma-project.io/last-sync: "2026-12-27T11:17:50Z"
  creationTimestamp: "2026-12-27T11:17:50Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: azure
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-azure
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: westeurope
    kyma-project.io/runtime-id: f1-azure
    kyma-project.io/shoot-name: f1-azure
    kyma-project.io/subaccount-id: subaccount-azure
    operator.kyma-project.io/cluster-name: f1-azure
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-azure
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f1-azure
  namespace: kcp-system
  uid: 1eb80d42-d1db-41e4-9317-2d89b9be15c9
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-27T11:17:46Z 2026-12-28T11:17:46Z rEcPIfke6sA1
      zMftLKU7orwb
    operator.kyma-project.io/last-sync: "2026-12-27T11:17:46Z"
  creationTimestamp: "2026-12-27T11:17:46Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: gcp
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-gcp
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: europe-west3
    kyma-project.io/runtime-id: f1-gcp
    kyma-project.io/shoot-name: f1-gcp
    kyma-project.io/subaccount-id: subaccount-gcp
    operator.kyma-project.io/cluster-name: f1-gcp
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-gcp
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f1-gcp
  namespace: kcp-system
  uid: 9dbf2b39-eb2a-4ba7-9f10-12c08df4aff8
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-27T11:17:51Z 2026-12-28T11:17:51Z MH6kTsrzHmeR
      NyBopzJ1iH5X
    operator.kyma-project.io/last-sync: "2026-12-27T11:17:51Z"
  creationTimestamp: "2026-12-27T11:17:51Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: gdch
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-gdch
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: gdc-west1
    kyma-project.io/runtime-id: f1-gdch
    kyma-project.io/shoot-name: f1-gdch
    kyma-project.io/subaccount-id: subaccount-gdch
    operator.kyma-project.io/cluster-name: f1-gdch
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-gdch
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f1-gdch
  namespace: kcp-system
  uid: f6976a72-ecee-4bb6-9243-21ce0cca6f0f
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-27T11:17:49Z 2026-12-28T11:17:48Z pl4k0hRd74uG
      hhioHc2C6Pzb
    operator.kyma-project.io/last-sync: "2026-12-27T11:17:49Z"
  creationTimestamp: "2026-12-27T11:17:49Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: openstack
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-openstack
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-de-1
    kyma-project.io/runtime-id: f1-openstack
    kyma-project.io/shoot-name: f1-openstack
    kyma-project.io/subaccount-id: subaccount-openstack
    operator.kyma-project.io/cluster-name: f1-openstack
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-openstack
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f1-openstack
  namespace: kcp-system
  uid: 6494f97e-6122-4b51-a5c2-a94e7f6243c7
type: Opaque
---
apiVersion: v1
data:
  .dockerconfigjson: eyJhdXRocyI6IHt9fQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:09Z"
  name: pull-secret
  namespace: kcp-system
  uid: 575d4961-a427-4d5c-bcb1-df2eed94b223
type: kubernetes.io/dockerconfigjson
---
apiVersion: v1
data:
  token: cmVwbGFjZS1tZQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:09Z"
  name: tenant-reader
  namespace: kcp-system
  uid: 765b1957-db1d-4c52-898f-6ff1b6243b8e
type: Opaque
---
apiVersion: v1
data:
  acl-list.json: '["192.0.2.0/28"]'
  kcp-external-nat-ip.json: '"192.0.2.200/32"'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:09Z"
  name: acl-ip-list
  namespace: kcp-system
  uid: 2fe1f07b-1dfe-46a6-a6e6-1a9670163584
---
apiVersion: v1
data:
  alicloud: |-
    seedRegions:
    - cn-shanghai
  aws: |-
    seedRegions:
    - eu-central-1
    - us-east-1
  azure: |-
    seedRegions:
    - switzerlandnorth
    - westeurope
  gcp: |-
    seedRegions:
    - europe-west3
  gdch: |-
    seedRegions:
    - gdc-west1
  openstack: |-
    seedRegions:
    - eu-de-1
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:13Z"
  name: gardener-seeds-cache
  namespace: kcp-system
  uid: 15404606-6162-458c-8e9f-9a5c502a26fd
---
apiVersion: v1
data:
  config.json: '{"mirror": "registry.example.org"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:09Z"
  name: rt-bootstrapper-config
  namespace: kcp-system
  uid: cf510e11-d21f-4983-a5ca-1d3c06a29851
---
apiVersion: v1
data:
  manifests.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: rt-bootstrapper-controller-manager
      namespace: kyma-system
      labels: {app.kubernetes.io/version: 1.0.0}
    spec:
      selector:
        matchLabels: {app: rt-bootstrapper}
      template:
        metadata:
          labels: {app: rt-bootstrapper}
        spec:
          containers:
            - {name: manager, image: "registry.example.org/rt-bootstrapper:1.0.0"}
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:09Z"
  name: runtime-bootstrapper-manifests
  namespace: kcp-system
  uid: 91c5e622-2998-448d-9951-a4f3eaea0ee8
---
apiVersion: auditlogmanager.kyma-project.io/v1beta1
kind: AuditLog
metadata:
  creationTimestamp: "2026-12-27T11:17:11Z"
  generation: 2
  labels:
    reserved-for-runtime-at: "1798370233"
    reserved-for-runtime-id: f1-aws
  name: dedicated
  namespace: kcp-system
  uid: 9147ad4b-2537-433d-ac3d-fed6b5bf3081
spec:
  assignedToRuntimeID: f1-aws
  config:
    gardenerSecretName: dedicated-auditlog-secret
    readCredsSecretName: tenant-reader
    serviceURL: https://dedicated.audit.example.org
  platformRegion: cf-eu10
  regions:
  - eu-central-1
  retentionDays: 90
  subaccountID: dedicated
status:
  state: SiemApproved
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: GardenerCluster
metadata:
  annotations:
    skr-domain: f1-alicloud.kyma.example.org
  creationTimestamp: "2026-12-27T11:17:52Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: alicloud
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-alicloud
    kyma-project.io/platform-region: cf-cn40
    kyma-project.io/region: cn-shanghai
    kyma-project.io/runtime-id: f1-alicloud
    kyma-project.io/shoot-name: f1-alicloud
    kyma-project.io/subaccount-id: subaccount-alicloud
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-alicloud
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f1-alicloud
  namespace: kcp-system
  uid: 5f8a67c2-d2f8-49bb-b31c-e216f2f7e501
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f1-alicloud
      namespace: kcp-system
  shoot:
    name: f1-alicloud
status:
  conditions:
  - lastTransitionTime: "2026-12-27T11:17:52Z"
    message: The Secret holds a valid kubeconfig.
    observedGeneration: 1
    reason: KubeconfigSecretCreated
    status: "True"
    type: KubeconfigManagement
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: GardenerCluster
metadata:
  annotations:
    skr-domain: f1-aws.kyma.example.org
  creationTimestamp: "2026-12-27T11:17:53Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f1-aws
    kyma-project.io/shoot-name: f1-aws
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f1-aws
  namespace: kcp-system
  uid: 4a38a515-4aa3-43c4-a65e-8b14e3fb36ed
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f1-aws
      namespace: kcp-system
  shoot:
    name: f1-aws
status:
  conditions:
  - lastTransitionTime: "2026-12-27T11:17:53Z"
    message: The Secret holds a valid kubeconfig.
    observedGeneration: 1
    reason: KubeconfigSecretCreated
    status: "True"
    type: KubeconfigManagement
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: GardenerCluster
metadata:
  annotations:
    skr-domain: f1-azure.kyma.example.org
  creationTimestamp: "2026-12-27T11:17:50Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: azure
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-azure
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: westeurope
    kyma-project.io/runtime-id: f1-azure
    kyma-project.io/shoot-name: f1-azure
    kyma-project.io/subaccount-id: subaccount-azure
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-azure
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f1-azure
  namespace: kcp-system
  uid: 155f44f4-eaf4-43d3-ae20-238a60bb529d
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f1-azure
      namespace: kcp-system
  shoot:
    name: f1-azure
status:
  conditions:
  - lastTransitionTime: "2026-12-27T11:17:51Z"
    message: The Secret holds a valid kubeconfig.
    observedGeneration: 1
    reason: KubeconfigSecretCreated
    status: "True"
    type: KubeconfigManagement
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: GardenerCluster
metadata:
  annotations:
    skr-domain: f1-gcp.kyma.example.org
  creationTimestamp: "2026-12-27T11:17:46Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: gcp
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-gcp
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: europe-west3
    kyma-project.io/runtime-id: f1-gcp
    kyma-project.io/shoot-name: f1-gcp
    kyma-project.io/subaccount-id: subaccount-gcp
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-gcp
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f1-gcp
  namespace: kcp-system
  uid: fd5086b6-4d00-43e9-bc50-ac1ee042fea7
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f1-gcp
      namespace: kcp-system
  shoot:
    name: f1-gcp
status:
  conditions:
  - lastTransitionTime: "2026-12-27T11:17:46Z"
    message: The Secret holds a valid kubeconfig.
    observedGeneration: 1
    reason: KubeconfigSecretCreated
    status: "True"
    type: KubeconfigManagement
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: GardenerCluster
metadata:
  annotations:
    skr-domain: f1-gdch.kyma.example.org
  creationTimestamp: "2026-12-27T11:17:51Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: gdch
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-gdch
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: gdc-west1
    kyma-project.io/runtime-id: f1-gdch
    kyma-project.io/shoot-name: f1-gdch
    kyma-project.io/subaccount-id: subaccount-gdch
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-gdch
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f1-gdch
  namespace: kcp-system
  uid: a082fa79-1d26-42a0-b563-c9a9ffed1397
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f1-gdch
      namespace: kcp-system
  shoot:
    name: f1-gdch
status:
  conditions:
  - lastTransitionTime: "2026-12-27T11:17:51Z"
    message: The Secret holds a valid kubeconfig.
    observedGeneration: 1
    reason: KubeconfigSecretCreated
    status: "True"
    type: KubeconfigManagement
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: GardenerCluster
metadata:
  annotations:
    skr-domain: f1-openstack.kyma.example.org
  creationTimestamp: "2026-12-27T11:17:48Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: openstack
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-openstack
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-de-1
    kyma-project.io/runtime-id: f1-openstack
    kyma-project.io/shoot-name: f1-openstack
    kyma-project.io/subaccount-id: subaccount-openstack
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-openstack
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f1-openstack
  namespace: kcp-system
  uid: 5fb51e3c-de33-45da-a146-eb5e596e3e2c
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f1-openstack
      namespace: kcp-system
  shoot:
    name: f1-openstack
status:
  conditions:
  - lastTransitionTime: "2026-12-27T11:17:49Z"
    message: The Secret holds a valid kubeconfig.
    observedGeneration: 1
    reason: KubeconfigSecretCreated
    status: "True"
    type: KubeconfigManagement
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/provisioned: "true"
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: alicloud
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-alicloud
    kyma-project.io/region: cn-shanghai
    kyma-project.io/runtime-id: f1-alicloud
    kyma-project.io/subaccount-id: subaccount-alicloud
    operator.kyma-project.io/kyma-name: demo-alicloud
  name: f1-alicloud
  namespace: kcp-system
  uid: 2da1779b-c257-4460-a24d-13acb953e968
spec:
  security:
    administrators:
    - admin@example.org
    networking:
      filter:
        egress:
          enabled: true
  shoot:
    enforceSeedLocation: true
    kubernetes:
      kubeAPIServer:
        oidcConfig: {}
    name: f1-alicloud
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-cn40
    provider:
      type: alicloud
      workers:
      - machine:
          type: ecs.g9i.large
        maxSurge: 3
        maxUnavailable: 0
        maximum: 10
        minimum: 3
        zones:
        - cn-shanghai-l
        - cn-shanghai-m
    purpose: production
    region: cn-shanghai
    secretBindingName: alicloud-account
status:
  checkpoint:
    cluster:
      administrators: 1/z7RWvD-F
      bootstrapper: 1/4Dm4mwPK
      info: 1/IAmRyaqz
      logins: 1/T9_Xs8T8
    operation: 1
    uid: 2da1779b-c257-4460-a24d-13acb953e968
  conditions:
  - lastTransitionTime: "2026-12-27T11:17:54Z"
    message: The cluster is ready
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-27T11:17:52Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 1
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-27T11:17:14Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 1
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-27T11:17:52Z"
    message: The kubeconfig is published
    observedGeneration: 1
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-27T11:17:54Z"
    message: The runtime bootstrapper is ready
    observedGeneration: 1
    reason: RuntimeBootstrapperConfigured
    status: "True"
    type: RuntimeBootstrapperReady
  - lastTransitionTime: "2026-12-27T11:17:54Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 1
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-27T11:17:54Z"
    message: The Shoot is what the Runtime and the configuration ask for
    observedGeneration: 1
    reason: InSync
    status: "True"
    type: ShootInSync
  - lastTransitionTime: "2026-12-27T11:17:54Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  observedGeneration: 1
  provisioningCompleted: true
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:17:52Z"
    progress: 100
    state: Succeeded
    type: Create
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/provisioned: "true"
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 3
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f1-aws
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f1-aws
  namespace: kcp-system
  uid: d4d18503-3c08-4fa8-af65-2cdf23014b46
spec:
  auditLogAccessEnabled: true
  imageRegistryCache:
  - config:
      garbageCollection:
        ttl: 72h0m0s
      secretReferenceName: registry-login
      upstream: registry.example.org
      volume:
        size: 20Gi
    name: private
    namespace: default
    uid: e3d8dbbd-2ad7-49fd-add8-f953edfbbcd0
  security:
    administrators:
    - first@example.org
    - second@example.org
    networking:
      filter:
        egress:
          enabled: true
  shoot:
    enforceSeedLocation: true
    kubernetes:
      kubeAPIServer:
        acl:
          allowedCIDRs:
          - 198.51.100.0/24
        additionalOidcConfig:
        - clientID: portal
          issuerURL: https://portal.example.org
          requiredClaims:
            team: ops
          usernameClaim: sub
        - clientID: pipeline
          issuerURL: https://pipeline.example.org
          usernameClaim: sub
        oidcConfig:
          clientID: customer
          issuerURL: https://customer.example.org
          usernameClaim: sub
      version: 1.34.3
    name: f1-aws
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
      additionalWorkers:
      - annotations:
          example.org/owner: data
        labels:
          team: data
        machine:
          type: m6i.large
        maximum: 3
        minimum: 0
        name: batch
        zones:
        - eu-central-1a
      type: aws
      workers:
      - machine:
          type: m6i.large
        maxSurge: 3
        maxUnavailable: 0
        maximum: 10
        minimum: 3
        zones:
        - eu-central-1a
        - eu-central-1b
        - eu-central-1c
    purpose: production
    region: eu-central-1
    secretBindingName: aws-account
status:
  auditLogCR: dedicated
  checkpoint:
    cluster:
      administrators: 3/q_Omg4vp
      auditCredentials: 3/r7pakoUX
      bootstrapper: 3/4Dm4mwPK
      info: 3/LxCGO0zT
      logins: 3/EV2Xk_c6
    operation: 4
    uid: d4d18503-3c08-4fa8-af65-2cdf23014b46
  conditions:
  - lastTransitionTime: "2026-12-27T11:18:02Z"
    message: The cluster is ready
    observedGeneration: 3
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-27T11:18:02Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 3
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-27T11:17:13Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 3
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-27T11:17:53Z"
    message: The kubeconfig is published
    observedGeneration: 3
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-27T11:17:53Z"
    message: The runtime bootstrapper is ready
    observedGeneration: 3
    reason: RuntimeBootstrapperConfigured
    status: "True"
    type: RuntimeBootstrapperReady
  - lastTransitionTime: "2026-12-27T11:17:56Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 3
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-27T11:17:56Z"
    message: The audit log goes to the cluster's own tenant
    observedGeneration: 3
    reason: CustomAuditLogConfigured
    status: "True"
    type: CustomAuditLogConfigured
  - lastTransitionTime: "2026-12-27T11:17:56Z"
    message: The cluster has the credentials to read its audit log
    observedGeneration: 3
    reason: CredentialsCopied
    status: "True"
    type: AuditLogCredentialsCopied
  - lastTransitionTime: "2026-12-27T11:17:56Z"
    message: The Shoot is what the Runtime and the configuration ask for
    observedGeneration: 3
    reason: InSync
    status: "True"
    type: ShootInSync
  - lastTransitionTime: "2026-12-27T11:17:56Z"
    message: Everything in the spec takes effect
    observedGeneration: 3
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-27T11:18:01Z"
    message: The Shoot has the registry caches
    observedGeneration: 3
    reason: RegistryCacheConfigured
    status: "True"
    type: RegistryCacheConfigured
  observedGeneration: 3
  provisioningCompleted: true
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:18:02Z"
    progress: 100
    state: Succeeded
    type: Reconcile
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/provisioned: "true"
    operator.kyma-project.io/suspend-patch-reconciliation: "true"
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 2
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: azure
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-azure
    kyma-project.io/region: westeurope
    kyma-project.io/runtime-id: f1-azure
    kyma-project.io/subaccount-id: subaccount-azure
    operator.kyma-project.io/kyma-name: demo-azure
  name: f1-azure
  namespace: kcp-system
  uid: 84f303c6-9705-424f-b217-a010ca6341a3
spec:
  security:
    administrators:
    - admin@example.org
    networking:
      filter:
        egress:
          enabled: true
  shoot:
    kubernetes:
      kubeAPIServer:
        acl:
          allowedCIDRs:
          - 203.0.113.0/24
        oidcConfig: {}
    name: f1-azure
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
      type: azure
      workers:
      - machine:
          type: Standard_D2s_v5
        maxSurge: 3
        maxUnavailable: 0
        maximum: 20
        minimum: 3
        zones:
        - "1"
        - "2"
        - "3"
    purpose: production
    region: westeurope
    secretBindingName: azure-account
status:
  checkpoint:
    cluster:
      administrators: 1/z7RWvD-F
      bootstrapper: 1/4Dm4mwPK
      info: 1/ySR5XiB-
      logins: 1/T9_Xs8T8
    operation: 1
    uid: 84f303c6-9705-424f-b217-a010ca6341a3
  conditions:
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: A change waits until the annotation operator.kyma-project.io/suspend-patch-reconciliation
      is removed
    observedGeneration: 2
    reason: Suspended
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: A change waits until the annotation operator.kyma-project.io/suspend-patch-reconciliation
      is removed
    observedGeneration: 2
    reason: Suspended
    status: "False"
    type: Provisioned
  - lastTransitionTime: "2026-12-27T11:17:13Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 2
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-27T11:17:51Z"
    message: The kubeconfig is published
    observedGeneration: 2
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-27T11:17:54Z"
    message: The runtime bootstrapper is ready
    observedGeneration: 2
    reason: RuntimeBootstrapperConfigured
    status: "True"
    type: RuntimeBootstrapperReady
  - lastTransitionTime: "2026-12-27T11:17:55Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 2
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: A forced update would change spec.provider.workers[cpu-worker-0].maximum
    observedGeneration: 2
    reason: Differs
    status: "False"
    type: ShootInSync
  - lastTransitionTime: "2026-12-27T11:17:55Z"
    message: Everything in the spec takes effect
    observedGeneration: 2
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: A change waits until the annotation operator.kyma-project.io/suspend-patch-reconciliation
      is removed
    observedGeneration: 2
    reason: Suspended
    status: "True"
    type: Reconciling
  observedGeneration: 2
  provisioningCompleted: true
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:17:50Z"
    progress: 100
    state: Succeeded
    type: Create
  state: Pending
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/provisioned: "true"
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 2
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: gcp
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-gcp
    kyma-project.io/region: europe-west3
    kyma-project.io/runtime-id: f1-gcp
    kyma-project.io/subaccount-id: subaccount-gcp
    operator.kyma-project.io/kyma-name: demo-gcp
  name: f1-gcp
  namespace: kcp-system
  uid: 00384049-170c-4895-ba25-d7f14865aed7
spec:
  security:
    administrators:
    - admin@example.org
    networking:
      filter:
        egress:
          enabled: true
  shoot:
    kubernetes:
      kubeAPIServer:
        oidcConfig: {}
    name: f1-gcp
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
      type: gcp
      workers:
      - machine:
          type: n2-standard-2
        maxSurge: 3
        maxUnavailable: 0
        maximum: 20
        minimum: 3
        zones:
        - europe-west3-a
        - europe-west3-b
        - europe-west3-c
    purpose: production
    region: europe-west3
    secretBindingName: gcp-account
status:
  checkpoint:
    cluster:
      administrators: 2/z7RWvD-F
      bootstrapper: 2/4Dm4mwPK
      info: 1/3O2d_2af
      logins: 2/T9_Xs8T8
    operation: 1
    uid: 00384049-170c-4895-ba25-d7f14865aed7
  conditions:
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: Gardener is updating the cluster
    observedGeneration: 2
    reason: ShootUpdating
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: Gardener is updating the cluster
    observedGeneration: 2
    reason: ShootUpdating
    status: "False"
    type: Provisioned
  - lastTransitionTime: "2026-12-27T11:17:13Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 2
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-27T11:17:47Z"
    message: The kubeconfig is published
    observedGeneration: 2
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-27T11:17:57Z"
    message: The runtime bootstrapper is ready
    observedGeneration: 2
    reason: RuntimeBootstrapperConfigured
    status: "True"
    type: RuntimeBootstrapperReady
  - lastTransitionTime: "2026-12-27T11:17:58Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 2
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-27T11:17:58Z"
    message: The Shoot is what the Runtime and the configuration ask for
    observedGeneration: 1
    reason: InSync
    status: "True"
    type: ShootInSync
  - lastTransitionTime: "2026-12-27T11:17:58Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: Gardener is updating the cluster
    observedGeneration: 2
    reason: ShootUpdating
    status: "True"
    type: Reconciling
  observedGeneration: 2
  provisioningCompleted: true
  shootLastOperation:
    description: The operation has begun
    lastUpdateTime: "2026-12-27T11:18:03Z"
    progress: 10
    state: Processing
    type: Reconcile
  state: Pending
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/provisioned: "true"
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: gdch
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-gdch
    kyma-project.io/region: gdc-west1
    kyma-project.io/runtime-id: f1-gdch
    kyma-project.io/subaccount-id: subaccount-gdch
    operator.kyma-project.io/kyma-name: demo-gdch
  name: f1-gdch
  namespace: kcp-system
  uid: 4c96f1ca-dc51-4918-bd44-7fe454d8126e
spec:
  security:
    administrators:
    - admin@example.org
    networking:
      filter:
        egress:
          enabled: true
  shoot:
    enforceSeedLocation: true
    kubernetes:
      kubeAPIServer:
        oidcConfig: {}
    name: f1-gdch
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
      type: gdch
      workers:
      - machine:
          type: n3-standard-4
        maxSurge: 3
        maxUnavailable: 0
        maximum: 10
        minimum: 3
        zones:
        - gdc-west1-a
        - gdc-west1-b
    purpose: production
    region: gdc-west1
    secretBindingName: gdch-account
status:
  checkpoint:
    cluster:
      administrators: 1/z7RWvD-F
      bootstrapper: 1/4Dm4mwPK
      info: 1/6Uq-rkWu
      logins: 1/T9_Xs8T8
    operation: 1
    uid: 4c96f1ca-dc51-4918-bd44-7fe454d8126e
  conditions:
  - lastTransitionTime: "2026-12-27T11:17:55Z"
    message: The cluster is ready
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-27T11:17:51Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 1
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-27T11:17:14Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 1
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-27T11:17:51Z"
    message: The kubeconfig is published
    observedGeneration: 1
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: The cluster is hibernated
    observedGeneration: 1
    reason: Hibernated
    status: "False"
    type: RuntimeBootstrapperReady
  - lastTransitionTime: "2026-12-27T11:18:03Z"
    message: The cluster is hibernated
    observedGeneration: 1
    reason: Hibernated
    status: "False"
    type: Configured
  - lastTransitionTime: "2026-12-27T11:17:55Z"
    message: The Shoot is what the Runtime and the configuration ask for
    observedGeneration: 1
    reason: InSync
    status: "True"
    type: ShootInSync
  - lastTransitionTime: "2026-12-27T11:17:55Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  observedGeneration: 1
  provisioningCompleted: true
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:18:03Z"
    progress: 100
    state: Succeeded
    type: Reconcile
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/provisioned: "true"
  creationTimestamp: "2026-12-27T11:17:13Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: openstack
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-openstack
    kyma-project.io/region: eu-de-1
    kyma-project.io/runtime-id: f1-openstack
    kyma-project.io/subaccount-id: subaccount-openstack
    operator.kyma-project.io/kyma-name: demo-openstack
  name: f1-openstack
  namespace: kcp-system
  uid: f565ce24-9453-4081-ab2f-2d7fc6d39d32
spec:
  security:
    administrators:
    - admin@example.org
    networking:
      filter:
        egress:
          enabled: true
  shoot:
    kubernetes:
      kubeAPIServer:
        oidcConfig: {}
    name: f1-openstack
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
      type: openstack
      workers:
      - machine:
          type: g_c2_m8
        maxSurge: 3
        maxUnavailable: 0
        maximum: 10
        minimum: 3
        zones:
        - eu-de-1a
        - eu-de-1b
        - eu-de-1d
    purpose: production
    region: eu-de-1
    secretBindingName: openstack-account
status:
  checkpoint:
    baseline: '{"uid":"f565ce24-9453-4081-ab2f-2d7fc6d39d32","generation":1,"parts":{"accounts":"j7QtX0Fz","credentials":"PAxOUe9X","euAccess":"SbsvSKi8","filter":"FTydvMcC","purpose":"gL4usJRM","window":"tb6kG2xi","zones":"oVJqEtbF"},"pools":{"cpu-worker-0":{"machine/type":"Pedngpsk","maxSurge":"TgdAhWK-","maxUnavailable":"X-zrZv_I","maximum":"SkTcFTZC","minimum":"TgdAhWK-","zones":"oVJqEtbF"}}}'
    cluster:
      administrators: 1/z7RWvD-F
      bootstrapper: 1/4Dm4mwPK
      info: 1/dtFOS0Ph
      logins: 1/T9_Xs8T8
    uid: f565ce24-9453-4081-ab2f-2d7fc6d39d32
  conditions:
  - lastTransitionTime: "2026-12-27T11:18:04Z"
    message: The cluster is ready
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-27T11:18:04Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 1
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-27T11:18:04Z"
    message: The kubeconfig is published
    observedGeneration: 1
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-27T11:18:04Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 1
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-27T11:18:04Z"
    message: The Shoot is what the Runtime and the configuration ask for
    observedGeneration: 1
    reason: InSync
    status: "True"
    type: ShootInSync
  - lastTransitionTime: "2026-12-27T11:18:04Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-27T11:18:04Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 1
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-27T11:18:04Z"
    message: The runtime bootstrapper is ready
    observedGeneration: 1
    reason: RuntimeBootstrapperConfigured
    status: "True"
    type: RuntimeBootstrapperReady
  observedGeneration: 1
  provisioningCompleted: true
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-27T11:17:48Z"
    progress: 100
    state: Succeeded
    type: Create
  state: Ready
