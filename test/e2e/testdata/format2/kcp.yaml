# Recorded by format2_record_test.go. Do not edit.
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:27Z 2026-12-31T06:54:27Z UfFsj1ls_Tng
      -S-L-mBFaEkm
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:27Z"
  creationTimestamp: "2026-12-30T06:54:27Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-edited
    kyma-project.io/shoot-name: f2-edited
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-edited
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-edited
  namespace: kcp-system
  uid: cc7c895b-5d95-457b-bb13-0aa506b9235d
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:36Z 2026-12-31T06:54:36Z 1IIXeWKAbkX6
      gxJQ2113hHB3
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:36Z"
  creationTimestamp: "2026-12-30T06:54:36Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-failed
    kyma-project.io/shoot-name: f2-failed
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-failed
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-failed
  namespace: kcp-system
  uid: 71958c75-6e6e-42b7-99ca-a4e01f9df217
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:37Z 2026-12-31T06:54:37Z jOj770ZF0vPl
      BZxlfGqJTjNs
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:37Z"
  creationTimestamp: "2026-12-30T06:54:37Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-forced
    kyma-project.io/shoot-name: f2-forced
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-forced
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-forced
  namespace: kcp-system
  uid: 6b23e56f-a136-40c5-920e-e013d27da950
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:35Z 2026-12-31T06:54:35Z WaLjGmwl9OGR
      2K5soKFbQh5i
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:35Z"
  creationTimestamp: "2026-12-30T06:54:35Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-held
    kyma-project.io/shoot-name: f2-held
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-held
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-held
  namespace: kcp-system
  uid: 4bb12556-407b-4296-82a7-1c6e5a15a9ce
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:36Z 2026-12-31T06:54:36Z guLssQ-ccwc0
      vE4YAKNPwIN2
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:36Z"
  creationTimestamp: "2026-12-30T06:54:36Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-protected
    kyma-project.io/shoot-name: f2-protected
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-protected
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-protected
  namespace: kcp-system
  uid: e5b6883b-74e1-4da8-8641-322f2de785c2
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:36Z 2026-12-31T06:54:36Z HFpGJk9nJStX
      v8OO7rfWNBEp
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:36Z"
  creationTimestamp: "2026-12-30T06:54:36Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-rescued
    kyma-project.io/shoot-name: f2-rescued
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-rescued
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-rescued
  namespace: kcp-system
  uid: 4fdee050-fdaf-4fca-bf95-a9462ceb8ca2
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:36Z 2026-12-31T06:54:36Z 3tyETeHE8jNu
      vG4u_brVvT7a
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:36Z"
  creationTimestamp: "2026-12-30T06:54:36Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-spared
    kyma-project.io/shoot-name: f2-spared
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-spared
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-spared
  namespace: kcp-system
  uid: 8685cbc1-9e46-4156-8492-6f218cb7aa26
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:37Z 2026-12-31T06:54:37Z Q4Qc7q2dnV5h
      AtX0GDu-NsRx
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:37Z"
  creationTimestamp: "2026-12-30T06:54:37Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-updating
    kyma-project.io/shoot-name: f2-updating
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-updating
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-updating
  namespace: kcp-system
  uid: f64367c8-df84-4de3-bede-361e341bcf8a
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    operator.kyma-project.io/issue: 2026-12-30T06:54:37Z 2026-12-31T06:54:37Z CtHLJoEX_pw4
      zpWRhjeNqo_1
    operator.kyma-project.io/last-sync: "2026-12-30T06:54:37Z"
  creationTimestamp: "2026-12-30T06:54:37Z"
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-waiting
    kyma-project.io/shoot-name: f2-waiting
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/cluster-name: f2-waiting
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kubeconfig-f2-waiting
  namespace: kcp-system
  uid: fbf5e0da-7965-4446-8aa2-9bf3d9560357
type: Opaque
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
  creationTimestamp: "2026-12-30T06:54:24Z"
  name: gardener-seeds-cache
  namespace: kcp-system
  uid: 85690ae0-6811-40ca-a7a8-50751a016ba5
---
apiVersion: v1
data:
  brake: '{"started":[{"shoot":"f2-gone","uid":"5c586ad9-8602-40f3-808f-48a8d7a564fc","time":"2026-12-30T06:54:38Z"}],"trippedAt":"2026-12-30T06:54:38Z"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-30T06:54:38Z"
  name: kim-deletions
  namespace: kcp-system
  uid: 3c477e6e-931a-4a8e-9c80-46848755c007
---
apiVersion: v1
data:
  inventory.json: '{"operatorVersion":"33c68d2","seeds":[{"name":"alicloud-shanghai","provider":"alicloud","region":"cn-shanghai","conditions":{"GardenletReady":"True"}},{"name":"aws-frankfurt","provider":"aws","region":"eu-central-1","conditions":{"GardenletReady":"True"}},{"name":"aws-london","provider":"aws","region":"eu-west-2","conditions":{"GardenletReady":"True"},"taints":["seed.gardener.cloud/protected"]},{"name":"aws-virginia","provider":"aws","region":"us-east-1","conditions":{"GardenletReady":"True"}},{"name":"azure-amsterdam","provider":"azure","region":"westeurope","conditions":{"GardenletReady":"True"}},{"name":"azure-zurich","provider":"azure","region":"switzerlandnorth","conditions":{"GardenletReady":"True"}},{"name":"gcp-frankfurt","provider":"gcp","region":"europe-west3","conditions":{"GardenletReady":"True"}},{"name":"gdch-west","provider":"gdch","region":"gdc-west1","conditions":{"GardenletReady":"True"}},{"name":"openstack-rot","provider":"openstack","region":"eu-de-1","conditions":{"GardenletReady":"True"}}],"offers":{"alicloud":{"Kubernetes":[{"version":"1.35.2","lifecycle":[{"classification":"supported"}]},{"version":"1.34.5","lifecycle":[{"classification":"supported"}]},{"version":"1.34.3","lifecycle":[{"classification":"supported"}]},{"version":"1.33.8","lifecycle":[{"classification":"supported"}]},{"version":"1.33.5","lifecycle":[{"classification":"supported"}]}],"gardenlinux":[{"version":"1877.10.0","lifecycle":[{"classification":"supported"}]},{"version":"1877.8.0","lifecycle":[{"classification":"supported"}]}]},"aws":{"Kubernetes":[{"version":"1.35.2","lifecycle":[{"classification":"supported"}]},{"version":"1.34.5","lifecycle":[{"classification":"supported"}]},{"version":"1.34.3","lifecycle":[{"classification":"supported"}]},{"version":"1.33.8","lifecycle":[{"classification":"supported"}]},{"version":"1.33.5","lifecycle":[{"classification":"supported"}]}],"gardenlinux":[{"version":"1877.10.0","lifecycle":[{"classification":"supported"}]},{"version":"1877.8.0","lifecycle":[{"classification":"supported"}]}]},"az":{"Kubernetes":[{"version":"1.35.2","lifecycle":[{"classification":"supported"}]},{"version":"1.34.5","lifecycle":[{"classification":"supported"}]},{"version":"1.34.3","lifecycle":[{"classification":"supported"}]},{"version":"1.33.8","lifecycle":[{"classification":"supported"}]},{"version":"1.33.5","lifecycle":[{"classification":"supported"}]}],"gardenlinux":[{"version":"1877.10.0","lifecycle":[{"classification":"supported"}]},{"version":"1877.8.0","lifecycle":[{"classification":"supported"}]}]},"cat":{"Kubernetes":[{"version":"1.35.2","lifecycle":[{"classification":"supported"}]},{"version":"1.34.5","lifecycle":[{"classification":"supported"}]},{"version":"1.34.3","lifecycle":[{"classification":"supported"}]},{"version":"1.33.8","lifecycle":[{"classification":"supported"}]},{"version":"1.33.5","lifecycle":[{"classification":"supported"}]}],"gardenlinux":[{"version":"1877.10.0","lifecycle":[{"classification":"supported"}]},{"version":"1877.8.0","lifecycle":[{"classification":"supported"}]}]},"converged-cloud-kyma":{"Kubernetes":[{"version":"1.35.2","lifecycle":[{"classification":"supported"}]},{"version":"1.34.5","lifecycle":[{"classification":"supported"}]},{"version":"1.34.3","lifecycle":[{"classification":"supported"}]},{"version":"1.33.8","lifecycle":[{"classification":"supported"}]},{"version":"1.33.5","lifecycle":[{"classification":"supported"}]}],"gardenlinux":[{"version":"1877.10.0","lifecycle":[{"classification":"supported"}]},{"version":"1877.8.0","lifecycle":[{"classification":"supported"}]}]},"gcp":{"Kubernetes":[{"version":"1.35.2","lifecycle":[{"classification":"supported"}]},{"version":"1.34.5","lifecycle":[{"classification":"supported"}]},{"version":"1.34.3","lifecycle":[{"classification":"supported"}]},{"version":"1.33.8","lifecycle":[{"classification":"supported"}]},{"version":"1.33.5","lifecycle":[{"classification":"supported"}]}],"gardenlinux":[{"version":"1877.10.0","lifecycle":[{"classification":"supported"}]},{"version":"1877.8.0","lifecycle":[{"classification":"supported"}]}]}}}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-30T06:54:24Z"
  name: kim-inventory
  namespace: kcp-system
  uid: 0613de51-5eb3-455d-b1fc-aa40cb6eea9d
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: GardenerCluster
metadata:
  annotations:
    skr-domain: f2-edited.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:27Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-edited
    kyma-project.io/shoot-name: f2-edited
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-edited
  namespace: kcp-system
  uid: f1767b08-11a7-4122-b499-d8a1a731f188
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-edited
      namespace: kcp-system
  shoot:
    name: f2-edited
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:27Z"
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
    skr-domain: f2-failed.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:36Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-failed
    kyma-project.io/shoot-name: f2-failed
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-failed
  namespace: kcp-system
  uid: 573c20e2-e3bd-43a6-a4e2-c0317a901486
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-failed
      namespace: kcp-system
  shoot:
    name: f2-failed
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:36Z"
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
    skr-domain: f2-forced.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:37Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-forced
    kyma-project.io/shoot-name: f2-forced
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-forced
  namespace: kcp-system
  uid: c3cd4f6b-1d6c-4fa3-8302-176bf8483f8c
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-forced
      namespace: kcp-system
  shoot:
    name: f2-forced
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:37Z"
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
    skr-domain: f2-held.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:35Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-held
    kyma-project.io/shoot-name: f2-held
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-held
  namespace: kcp-system
  uid: f689f419-092d-4b0d-bce6-8a61c1c4ed9f
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-held
      namespace: kcp-system
  shoot:
    name: f2-held
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:35Z"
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
    skr-domain: f2-protected.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:36Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-protected
    kyma-project.io/shoot-name: f2-protected
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-protected
  namespace: kcp-system
  uid: 04c97331-7cde-4f9f-b642-8e720592bf03
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-protected
      namespace: kcp-system
  shoot:
    name: f2-protected
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:36Z"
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
    skr-domain: f2-rescued.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:36Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-rescued
    kyma-project.io/shoot-name: f2-rescued
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-rescued
  namespace: kcp-system
  uid: 888c373c-1adf-4dcc-930a-d2e50464039a
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-rescued
      namespace: kcp-system
  shoot:
    name: f2-rescued
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:36Z"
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
    skr-domain: f2-spared.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:36Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-spared
    kyma-project.io/shoot-name: f2-spared
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-spared
  namespace: kcp-system
  uid: a6682829-c57b-4171-a4ea-59042452c633
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-spared
      namespace: kcp-system
  shoot:
    name: f2-spared
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:36Z"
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
    skr-domain: f2-updating.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:37Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-updating
    kyma-project.io/shoot-name: f2-updating
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-updating
  namespace: kcp-system
  uid: 6c7a4be0-3634-4a90-b944-59ccda1b5c86
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-updating
      namespace: kcp-system
  shoot:
    name: f2-updating
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:37Z"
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
    skr-domain: f2-waiting.kyma.example.org
  creationTimestamp: "2026-12-30T06:54:37Z"
  generation: 1
  labels:
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/platform-region: cf-eu10
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-waiting
    kyma-project.io/shoot-name: f2-waiting
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/internal: "true"
    operator.kyma-project.io/kyma-name: demo-aws
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: f2-waiting
  namespace: kcp-system
  uid: 40c941ab-ff30-4812-b078-771e004207ed
spec:
  kubeconfig:
    secret:
      key: config
      name: kubeconfig-f2-waiting
      namespace: kcp-system
  shoot:
    name: f2-waiting
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:37Z"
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
  creationTimestamp: "2026-12-30T06:54:24Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 4
  labels:
    example.org/role: edited
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-edited
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f2-edited
  namespace: kcp-system
  uid: 1df8b789-e00c-4da1-a5d8-c379117d78b1
spec:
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
        additionalOidcConfig:
        - clientID: portal
          issuerURL: https://portal.example.org
          usernameClaim: sub
        oidcConfig:
          clientID: customer
          issuerURL: https://customer.example.org
          usernameClaim: sub
    name: f2-edited
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
      additionalWorkers:
      - machine:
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
  checkpoint:
    operation: 3
    shootUID: 107c1785-7b22-46bc-a40f-ca872021106a
    uid: 1df8b789-e00c-4da1-a5d8-c379117d78b1
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: The cluster is ready
    observedGeneration: 4
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 4
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-30T06:54:24Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 4
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-30T06:54:31Z"
    message: The kubeconfig is published
    observedGeneration: 4
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 4
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: A forced update would change spec.provider.workers[batch].machine.image.version,
      spec.provider.workers[cpu-worker-0].machine.image.version
    observedGeneration: 4
    reason: Differs
    status: "False"
    type: ShootInSync
  - lastTransitionTime: "2026-12-30T06:54:31Z"
    message: Everything in the spec takes effect
    observedGeneration: 4
    reason: Honoured
    status: "True"
    type: SpecHonoured
  history:
  - cause: Create
    endTime: "2026-12-30T06:54:27Z"
    result: Succeeded
    serial: 1
    startTime: "2026-12-30T06:54:24Z"
  - cause: Spec
    changes: spec.provider.workers[batch]
    endTime: "2026-12-30T06:54:38Z"
    result: Succeeded
    serial: 2
    startTime: "2026-12-30T06:54:37Z"
  - cause: Spec
    changes: configMap[structured-auth-config-f2-edited]
    endTime: "2026-12-30T06:54:38Z"
    result: Succeeded
    serial: 3
    startTime: "2026-12-30T06:54:38Z"
  inCluster:
    administrators:
      generation: 4
      hash: q_Omg4vp
      shootUID: 107c1785-7b22-46bc-a40f-ca872021106a
      uid: 1df8b789-e00c-4da1-a5d8-c379117d78b1
    info:
      generation: 4
      hash: UkdC6dtF
      shootUID: 107c1785-7b22-46bc-a40f-ca872021106a
      uid: 1df8b789-e00c-4da1-a5d8-c379117d78b1
    logins:
      generation: 4
      hash: sVnt4xpP
      shootUID: 107c1785-7b22-46bc-a40f-ca872021106a
      uid: 1df8b789-e00c-4da1-a5d8-c379117d78b1
  observedGeneration: 4
  provisioningCompleted: true
  shoot:
    cloudProfile: aws
    conditions:
    - status: "True"
      type: APIServerAvailable
    - status: "True"
      type: ControlPlaneHealthy
    - status: "True"
      type: ObservabilityComponentsHealthy
    - status: "True"
      type: EveryNodeReady
    - status: "True"
      type: SystemComponentsHealthy
    health: Healthy
    images:
    - name: gardenlinux
      version: 1877.8.0
    kubernetesVersion: 1.34.3
    seed: aws-frankfurt
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:38Z"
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
    rollout.operator.kyma-project.io/halted: '{"uid":"2d80e060-6afa-4d75-a5c1-ca5d1e82cc3c","stage":"all","state":"Failed","startTime":"2026-12-30T06:54:39Z","generation":2,"reason":"UpdateFailed","message":"GardenerErr:
      Gardener gave up: [ERR_INFRA_UNAUTHORIZED] the cloud provider refused the request.
      Remove the cause, then change the spec or annotate the Runtime with operator.kyma-project.io/retry=true"}'
  creationTimestamp: "2026-12-30T06:54:36Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 2
  labels:
    example.org/role: failed
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-failed
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f2-failed
  namespace: kcp-system
  uid: 9739e99f-71b1-410a-889b-5f25cc3b1574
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
      version: 1.34.5
    name: f2-failed
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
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
  checkpoint:
    operation: 1
    sharedTenant: '{"clientID":"kyma-shared","issuerURL":"https://shared.example.org","usernameClaim":"sub","usernamePrefix":"-","groupsClaim":"groups","signingAlgs":["RS256"]}'
    shootUID: bfa13b61-69da-452b-a9ca-8267b7ebb87d
    uid: 9739e99f-71b1-410a-889b-5f25cc3b1574
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: 'Gardener gave up: [ERR_INFRA_UNAUTHORIZED] the cloud provider refused
      the request. Remove the cause, then change the spec or annotate the Runtime
      with operator.kyma-project.io/retry=true'
    observedGeneration: 2
    reason: GardenerErr
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: 'Gardener gave up: [ERR_INFRA_UNAUTHORIZED] the cloud provider refused
      the request. Remove the cause, then change the spec or annotate the Runtime
      with operator.kyma-project.io/retry=true'
    observedGeneration: 2
    reason: GardenerErr
    status: "False"
    type: Provisioned
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: '[ERR_INFRA_UNAUTHORIZED] the cloud provider refused the request'
    observedGeneration: 2
    reason: GardenerErr
    status: "False"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: The kubeconfig is published
    observedGeneration: 2
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 2
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: A forced update would change spec.provider.workers[cpu-worker-0].machine.image.version,
      configMap[structured-auth-config-f2-failed]
    observedGeneration: 2
    reason: Differs
    status: "False"
    type: ShootInSync
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: Everything in the spec takes effect
    observedGeneration: 2
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: 'Gardener gave up: [ERR_INFRA_UNAUTHORIZED] the cloud provider refused
      the request. Remove the cause, then change the spec or annotate the Runtime
      with operator.kyma-project.io/retry=true'
    observedGeneration: 2
    reason: GardenerErr
    status: "True"
    type: Stalled
  history:
  - cause: Create
    endTime: "2026-12-30T06:54:36Z"
    result: Succeeded
    serial: 1
    startTime: "2026-12-30T06:54:36Z"
  - cause: Rollout
    changes: spec.kubernetes.version
    endTime: "2026-12-30T06:54:39Z"
    message: '[ERR_INFRA_UNAUTHORIZED] the cloud provider refused the request'
    result: Failed
    rollout: halted
    serial: 2
    startTime: "2026-12-30T06:54:39Z"
  inCluster:
    administrators:
      generation: 2
      hash: z7RWvD-F
      shootUID: bfa13b61-69da-452b-a9ca-8267b7ebb87d
      uid: 9739e99f-71b1-410a-889b-5f25cc3b1574
    info:
      generation: 2
      hash: QchliXDV
      shootUID: bfa13b61-69da-452b-a9ca-8267b7ebb87d
      uid: 9739e99f-71b1-410a-889b-5f25cc3b1574
    logins:
      generation: 2
      hash: T9_Xs8T8
      shootUID: bfa13b61-69da-452b-a9ca-8267b7ebb87d
      uid: 9739e99f-71b1-410a-889b-5f25cc3b1574
  observedGeneration: 2
  provisioningCompleted: true
  shoot:
    cloudProfile: aws
    conditions:
    - status: "True"
      type: APIServerAvailable
    - status: "True"
      type: ControlPlaneHealthy
    - status: "True"
      type: ObservabilityComponentsHealthy
    - status: "True"
      type: EveryNodeReady
    - status: "True"
      type: SystemComponentsHealthy
    customerError: true
    health: Healthy
    images:
    - name: gardenlinux
      version: 1877.8.0
    kubernetesVersion: 1.34.3
    seed: aws-frankfurt
  shootLastErrors:
  - codes:
    - ERR_INFRA_UNAUTHORIZED
    description: the cloud provider refused the request
  shootLastOperation:
    description: the cloud provider refused the request
    lastUpdateTime: "2026-12-30T06:54:39Z"
    progress: 50
    state: Failed
    type: Reconcile
  state: Failed
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/force-patch-reconciliation: "true"
    operator.kyma-project.io/force-with-configuration: tMcCcfZY
    operator.kyma-project.io/provisioned: "true"
    rollout.operator.kyma-project.io/running: '{"uid":"81c27139-2cf3-4ae2-9974-6941f2d36007","stage":"all","state":"Updating","startTime":"2026-12-30T06:54:39Z","generation":1}'
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 1
  labels:
    example.org/role: forced
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-forced
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f2-forced
  namespace: kcp-system
  uid: 8ded0f45-e87f-4859-8d22-e05c3cdd7299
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
    name: f2-forced
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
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
  checkpoint:
    operation: 1
    sharedTenant: '{"clientID":"kyma-shared","issuerURL":"https://shared.example.org","usernameClaim":"sub","usernamePrefix":"-","groupsClaim":"groups","signingAlgs":["RS256"]}'
    shootUID: 8ca8be70-4d80-49e6-b126-d61c15b22b0e
    uid: 8ded0f45-e87f-4859-8d22-e05c3cdd7299
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: 'writing the Shoot: the server is currently unable to handle the request'
    observedGeneration: 1
    reason: GardenUnavailable
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: 'writing the Shoot: the server is currently unable to handle the request'
    observedGeneration: 1
    reason: GardenUnavailable
    status: "False"
    type: Provisioned
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 1
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: The kubeconfig is published
    observedGeneration: 1
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 1
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: A forced update would change spec.provider.workers[cpu-worker-0].machine.image.version,
      configMap[structured-auth-config-f2-forced]
    observedGeneration: 1
    reason: Differs
    status: "False"
    type: ShootInSync
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: 'writing the Shoot: the server is currently unable to handle the request'
    observedGeneration: 1
    reason: GardenUnavailable
    status: "True"
    type: Reconciling
  history:
  - cause: Create
    endTime: "2026-12-30T06:54:37Z"
    result: Succeeded
    serial: 1
    startTime: "2026-12-30T06:54:37Z"
  inCluster:
    administrators:
      generation: 1
      hash: z7RWvD-F
      shootUID: 8ca8be70-4d80-49e6-b126-d61c15b22b0e
      uid: 8ded0f45-e87f-4859-8d22-e05c3cdd7299
    info:
      generation: 1
      hash: JAzgf5ij
      shootUID: 8ca8be70-4d80-49e6-b126-d61c15b22b0e
      uid: 8ded0f45-e87f-4859-8d22-e05c3cdd7299
    logins:
      generation: 1
      hash: T9_Xs8T8
      shootUID: 8ca8be70-4d80-49e6-b126-d61c15b22b0e
      uid: 8ded0f45-e87f-4859-8d22-e05c3cdd7299
  observedGeneration: 1
  provisioningCompleted: true
  shoot:
    cloudProfile: aws
    conditions:
    - status: "True"
      type: APIServerAvailable
    - status: "True"
      type: ControlPlaneHealthy
    - status: "True"
      type: ObservabilityComponentsHealthy
    - status: "True"
      type: EveryNodeReady
    - status: "True"
      type: SystemComponentsHealthy
    health: Healthy
    images:
    - name: gardenlinux
      version: 1877.8.0
    kubernetesVersion: 1.34.3
    seed: aws-frankfurt
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:37Z"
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
  creationTimestamp: "2026-12-30T06:54:35Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-30T06:54:38Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 2
  labels:
    example.org/role: held
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-held
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f2-held
  namespace: kcp-system
  uid: 7d57919f-3189-4bc5-be1b-2af04eeb09fd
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
    name: f2-held
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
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
  checkpoint:
    operation: 1
    sharedTenant: '{"clientID":"kyma-shared","issuerURL":"https://shared.example.org","usernameClaim":"sub","usernamePrefix":"-","groupsClaim":"groups","signingAlgs":["RS256"]}'
    shootUID: e3adf21d-85b4-4452-ac1b-9514c9d604b2
    uid: 7d57919f-3189-4bc5-be1b-2af04eeb09fd
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: The cluster goes on running, because too many production clusters were
      deleted within an hour, which has tripped the deletion brake. To delete it,
      annotate the Runtime with operator.kyma-project.io/confirm-deletion=true or
      release the brake; to keep it, rescue the Runtime with kimctl
    observedGeneration: 2
    reason: DeletionHeld
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 1
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 2
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    message: The kubeconfig is published
    observedGeneration: 2
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 1
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    message: The Shoot is what the Runtime and the configuration ask for
    observedGeneration: 1
    reason: InSync
    status: "True"
    type: ShootInSync
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: The cluster goes on running, because too many production clusters were
      deleted within an hour, which has tripped the deletion brake. To delete it,
      annotate the Runtime with operator.kyma-project.io/confirm-deletion=true or
      release the brake; to keep it, rescue the Runtime with kimctl
    observedGeneration: 2
    reason: DeletionHeld
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: The cluster goes on running, because too many production clusters were
      deleted within an hour, which has tripped the deletion brake. To delete it,
      annotate the Runtime with operator.kyma-project.io/confirm-deletion=true or
      release the brake; to keep it, rescue the Runtime with kimctl
    observedGeneration: 2
    reason: DeletionHeld
    status: "False"
    type: Deprovisioned
  history:
  - cause: Create
    endTime: "2026-12-30T06:54:35Z"
    result: Succeeded
    serial: 1
    startTime: "2026-12-30T06:54:35Z"
  inCluster:
    administrators:
      generation: 1
      hash: z7RWvD-F
      shootUID: e3adf21d-85b4-4452-ac1b-9514c9d604b2
      uid: 7d57919f-3189-4bc5-be1b-2af04eeb09fd
    info:
      generation: 1
      hash: tbdUeil9
      shootUID: e3adf21d-85b4-4452-ac1b-9514c9d604b2
      uid: 7d57919f-3189-4bc5-be1b-2af04eeb09fd
    logins:
      generation: 1
      hash: T9_Xs8T8
      shootUID: e3adf21d-85b4-4452-ac1b-9514c9d604b2
      uid: 7d57919f-3189-4bc5-be1b-2af04eeb09fd
  observedGeneration: 2
  provisioningCompleted: true
  shoot:
    cloudProfile: aws
    conditions:
    - status: "True"
      type: APIServerAvailable
    - status: "True"
      type: ControlPlaneHealthy
    - status: "True"
      type: ObservabilityComponentsHealthy
    - status: "True"
      type: EveryNodeReady
    - status: "True"
      type: SystemComponentsHealthy
    health: Healthy
    images:
    - name: gardenlinux
      version: 1877.8.0
    kubernetesVersion: 1.34.3
    seed: aws-frankfurt
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:35Z"
    progress: 100
    state: Succeeded
    type: Create
  state: Terminating
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/deletion-protection: "true"
    operator.kyma-project.io/provisioned: "true"
  creationTimestamp: "2026-12-30T06:54:35Z"
  deletionGracePeriodSeconds: 0
  deletionTimestamp: "2026-12-30T06:54:38Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 2
  labels:
    example.org/role: protected
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-protected
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f2-protected
  namespace: kcp-system
  uid: 77980f42-7b1b-442b-9648-978d958ed0fb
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
    name: f2-protected
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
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
  checkpoint:
    operation: 1
    sharedTenant: '{"clientID":"kyma-shared","issuerURL":"https://shared.example.org","usernameClaim":"sub","usernamePrefix":"-","groupsClaim":"groups","signingAlgs":["RS256"]}'
    shootUID: 5feca140-5c20-48d5-a4ab-9ba4fd8b9dbc
    uid: 77980f42-7b1b-442b-9648-978d958ed0fb
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: The cluster goes on running. To delete it, remove the annotation operator.kyma-project.io/deletion-protection;
      to keep it, rescue the Runtime with kimctl
    observedGeneration: 2
    reason: DeletionProtected
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 1
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-30T06:54:35Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 2
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: The kubeconfig is published
    observedGeneration: 2
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 1
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: The Shoot is what the Runtime and the configuration ask for
    observedGeneration: 1
    reason: InSync
    status: "True"
    type: ShootInSync
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: The cluster goes on running. To delete it, remove the annotation operator.kyma-project.io/deletion-protection;
      to keep it, rescue the Runtime with kimctl
    observedGeneration: 2
    reason: DeletionProtected
    status: "True"
    type: Reconciling
  - lastTransitionTime: "2026-12-30T06:54:38Z"
    message: The cluster goes on running. To delete it, remove the annotation operator.kyma-project.io/deletion-protection;
      to keep it, rescue the Runtime with kimctl
    observedGeneration: 2
    reason: DeletionProtected
    status: "False"
    type: Deprovisioned
  history:
  - cause: Create
    endTime: "2026-12-30T06:54:35Z"
    result: Succeeded
    serial: 1
    startTime: "2026-12-30T06:54:35Z"
  inCluster:
    administrators:
      generation: 1
      hash: z7RWvD-F
      shootUID: 5feca140-5c20-48d5-a4ab-9ba4fd8b9dbc
      uid: 77980f42-7b1b-442b-9648-978d958ed0fb
    info:
      generation: 1
      hash: XhL5YV94
      shootUID: 5feca140-5c20-48d5-a4ab-9ba4fd8b9dbc
      uid: 77980f42-7b1b-442b-9648-978d958ed0fb
    logins:
      generation: 1
      hash: T9_Xs8T8
      shootUID: 5feca140-5c20-48d5-a4ab-9ba4fd8b9dbc
      uid: 77980f42-7b1b-442b-9648-978d958ed0fb
  observedGeneration: 2
  provisioningCompleted: true
  shoot:
    cloudProfile: aws
    conditions:
    - status: "True"
      type: APIServerAvailable
    - status: "True"
      type: ControlPlaneHealthy
    - status: "True"
      type: ObservabilityComponentsHealthy
    - status: "True"
      type: EveryNodeReady
    - status: "True"
      type: SystemComponentsHealthy
    health: Healthy
    images:
    - name: gardenlinux
      version: 1877.8.0
    kubernetesVersion: 1.34.3
    seed: aws-frankfurt
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:35Z"
    progress: 100
    state: Succeeded
    type: Create
  state: Terminating
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  annotations:
    operator.kyma-project.io/provisioned: "true"
  creationTimestamp: "2026-12-30T06:54:36Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 1
  labels:
    example.org/role: spared
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-spared
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f2-spared
  namespace: kcp-system
  uid: 67fa36ed-ee52-4a06-95a1-ae085b388007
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
    name: f2-spared
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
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
  checkpoint:
    operation: 1
    sharedTenant: '{"clientID":"kyma-shared","issuerURL":"https://shared.example.org","usernameClaim":"sub","usernamePrefix":"-","groupsClaim":"groups","signingAlgs":["RS256"]}'
    shootUID: f0a90500-ebcf-470c-81cc-f0a1d2922765
    uid: 67fa36ed-ee52-4a06-95a1-ae085b388007
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: The cluster is ready
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 1
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 1
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: The kubeconfig is published
    observedGeneration: 1
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 1
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: A forced update would change spec.provider.workers[cpu-worker-0].machine.image.version,
      configMap[structured-auth-config-f2-spared]
    observedGeneration: 1
    reason: Differs
    status: "False"
    type: ShootInSync
  - lastTransitionTime: "2026-12-30T06:54:36Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  history:
  - cause: Create
    endTime: "2026-12-30T06:54:36Z"
    result: Succeeded
    serial: 1
    startTime: "2026-12-30T06:54:36Z"
  inCluster:
    administrators:
      generation: 1
      hash: z7RWvD-F
      shootUID: f0a90500-ebcf-470c-81cc-f0a1d2922765
      uid: 67fa36ed-ee52-4a06-95a1-ae085b388007
    info:
      generation: 1
      hash: JNfKUoeR
      shootUID: f0a90500-ebcf-470c-81cc-f0a1d2922765
      uid: 67fa36ed-ee52-4a06-95a1-ae085b388007
    logins:
      generation: 1
      hash: T9_Xs8T8
      shootUID: f0a90500-ebcf-470c-81cc-f0a1d2922765
      uid: 67fa36ed-ee52-4a06-95a1-ae085b388007
  observedGeneration: 1
  provisioningCompleted: true
  shoot:
    cloudProfile: aws
    conditions:
    - status: "True"
      type: APIServerAvailable
    - status: "True"
      type: ControlPlaneHealthy
    - status: "True"
      type: ObservabilityComponentsHealthy
    - status: "True"
      type: EveryNodeReady
    - status: "True"
      type: SystemComponentsHealthy
    health: Healthy
    images:
    - name: gardenlinux
      version: 1877.8.0
    kubernetesVersion: 1.34.3
    seed: aws-frankfurt
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:36Z"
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
    rollout.operator.kyma-project.io/running: '{"uid":"81c27139-2cf3-4ae2-9974-6941f2d36007","stage":"all","state":"Updating","startTime":"2026-12-30T06:54:39Z","generation":1}'
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 1
  labels:
    example.org/role: updating
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-updating
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f2-updating
  namespace: kcp-system
  uid: fd86919a-0d5c-4668-98b9-719290734127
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
    name: f2-updating
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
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
  checkpoint:
    operation: 1
    sharedTenant: '{"clientID":"kyma-shared","issuerURL":"https://shared.example.org","usernameClaim":"sub","usernamePrefix":"-","groupsClaim":"groups","signingAlgs":["RS256"]}'
    shootUID: be7a0dad-694a-4ba9-ba23-e6e6a6ed6d5a
    uid: fd86919a-0d5c-4668-98b9-719290734127
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:40Z"
    message: Gardener is updating the cluster
    observedGeneration: 1
    reason: ShootUpdating
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:40Z"
    message: Gardener is updating the cluster
    observedGeneration: 1
    reason: ShootUpdating
    status: "False"
    type: Provisioned
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 1
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: The kubeconfig is published
    observedGeneration: 1
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 1
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: A forced update would change spec.provider.workers[cpu-worker-0].machine.image.version,
      configMap[structured-auth-config-f2-updating]
    observedGeneration: 1
    reason: Differs
    status: "False"
    type: ShootInSync
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  - lastTransitionTime: "2026-12-30T06:54:40Z"
    message: Gardener is updating the cluster
    observedGeneration: 1
    reason: ShootUpdating
    status: "True"
    type: Reconciling
  history:
  - cause: Create
    endTime: "2026-12-30T06:54:37Z"
    result: Succeeded
    serial: 1
    startTime: "2026-12-30T06:54:37Z"
  - cause: Rollout
    changes: spec.provider.workers[cpu-worker-0].machine.image.version, configMap[structured-auth-config-f2-updating]
    rollout: running
    serial: 2
    startTime: "2026-12-30T06:54:39Z"
  inCluster:
    administrators:
      generation: 1
      hash: z7RWvD-F
      shootUID: be7a0dad-694a-4ba9-ba23-e6e6a6ed6d5a
      uid: fd86919a-0d5c-4668-98b9-719290734127
    info:
      generation: 1
      hash: wkGmkJTX
      shootUID: be7a0dad-694a-4ba9-ba23-e6e6a6ed6d5a
      uid: fd86919a-0d5c-4668-98b9-719290734127
    logins:
      generation: 1
      hash: T9_Xs8T8
      shootUID: be7a0dad-694a-4ba9-ba23-e6e6a6ed6d5a
      uid: fd86919a-0d5c-4668-98b9-719290734127
  observedGeneration: 1
  provisioningCompleted: true
  shoot:
    cloudProfile: aws
    conditions:
    - status: "True"
      type: APIServerAvailable
    - status: "True"
      type: ControlPlaneHealthy
    - status: "True"
      type: ObservabilityComponentsHealthy
    - status: "True"
      type: EveryNodeReady
    - status: "True"
      type: SystemComponentsHealthy
    health: Healthy
    images:
    - name: gardenlinux
      version: 1877.8.0
    kubernetesVersion: 1.34.3
    seed: aws-frankfurt
  shootLastOperation:
    description: The operation has begun
    lastUpdateTime: "2026-12-30T06:54:40Z"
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
  creationTimestamp: "2026-12-30T06:54:37Z"
  finalizers:
  - runtime-controller.infrastructure-manager.kyma-project.io/deletion-hook
  generation: 1
  labels:
    example.org/role: waiting
    kyma-project.io/broker-plan-id: demo-plan
    kyma-project.io/broker-plan-name: aws
    kyma-project.io/global-account-id: demo-account
    kyma-project.io/instance-id: instance-aws
    kyma-project.io/region: eu-central-1
    kyma-project.io/runtime-id: f2-waiting
    kyma-project.io/subaccount-id: subaccount-aws
    operator.kyma-project.io/kyma-name: demo-aws
  name: f2-waiting
  namespace: kcp-system
  uid: 9e54b746-cd02-4645-a735-211bdc924d32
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
    name: f2-waiting
    networking:
      nodes: 10.250.0.0/16
      pods: 10.96.0.0/13
      services: 10.104.0.0/13
    platformRegion: cf-eu10
    provider:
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
  checkpoint:
    operation: 1
    sharedTenant: '{"clientID":"kyma-shared","issuerURL":"https://shared.example.org","usernameClaim":"sub","usernamePrefix":"-","groupsClaim":"groups","signingAlgs":["RS256"]}'
    shootUID: 781655de-1301-43d8-9cad-3f1d6e2ad7ca
    uid: 9e54b746-cd02-4645-a735-211bdc924d32
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: The cluster is ready
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: Gardener has built the cluster as asked
    observedGeneration: 1
    reason: ShootCreationCompleted
    status: "True"
    type: Provisioned
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: Gardener's latest operation has met no error
    observedGeneration: 1
    reason: NoErrors
    status: "True"
    type: ShootHealthy
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: The kubeconfig is published
    observedGeneration: 1
    reason: GardenerClusterCRReady
    status: "True"
    type: KubeconfigReady
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: The administrators, the logins and the provisioning info are in place
    observedGeneration: 1
    reason: AdministratorsConfigured
    status: "True"
    type: Configured
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: A forced update would change spec.provider.workers[cpu-worker-0].machine.image.version,
      configMap[structured-auth-config-f2-waiting]
    observedGeneration: 1
    reason: Differs
    status: "False"
    type: ShootInSync
  - lastTransitionTime: "2026-12-30T06:54:37Z"
    message: Everything in the spec takes effect
    observedGeneration: 1
    reason: Honoured
    status: "True"
    type: SpecHonoured
  history:
  - cause: Create
    endTime: "2026-12-30T06:54:37Z"
    result: Succeeded
    serial: 1
    startTime: "2026-12-30T06:54:37Z"
  inCluster:
    administrators:
      generation: 1
      hash: z7RWvD-F
      shootUID: 781655de-1301-43d8-9cad-3f1d6e2ad7ca
      uid: 9e54b746-cd02-4645-a735-211bdc924d32
    info:
      generation: 1
      hash: BwLuuxTt
      shootUID: 781655de-1301-43d8-9cad-3f1d6e2ad7ca
      uid: 9e54b746-cd02-4645-a735-211bdc924d32
    logins:
      generation: 1
      hash: T9_Xs8T8
      shootUID: 781655de-1301-43d8-9cad-3f1d6e2ad7ca
      uid: 9e54b746-cd02-4645-a735-211bdc924d32
  observedGeneration: 1
  provisioningCompleted: true
  shoot:
    cloudProfile: aws
    conditions:
    - status: "True"
      type: APIServerAvailable
    - status: "True"
      type: ControlPlaneHealthy
    - status: "True"
      type: ObservabilityComponentsHealthy
    - status: "True"
      type: EveryNodeReady
    - status: "True"
      type: SystemComponentsHealthy
    health: Healthy
    images:
    - name: gardenlinux
      version: 1877.8.0
    kubernetesVersion: 1.34.3
    seed: aws-frankfurt
  shootLastOperation:
    description: The operation has succeeded
    lastUpdateTime: "2026-12-30T06:54:37Z"
    progress: 100
    state: Succeeded
    type: Create
  state: Ready
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: RuntimeRollout
metadata:
  creationTimestamp: "2026-12-30T06:54:39Z"
  generation: 1
  name: halted
  namespace: kcp-system
  uid: 2d80e060-6afa-4d75-a5c1-ca5d1e82cc3c
spec:
  change:
    kubernetesVersion: 1.34.5
  maintenanceWindows: Ignore
  selector:
    matchExpressions:
    - key: example.org/role
      operator: In
      values:
      - failed
      - spared
  stages:
  - maxConcurrent: 1
    name: all
  timeout: 0s
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: '1 failed, and spec.maxFailures is 0. The first is f2-failed: GardenerErr:
      Gardener gave up: [ERR_INFRA_UNAUTHORIZED] the cloud provider refused the request.
      Remove the cause, then change the spec or annotate the Runtime with operator.kyma-project.io/retry=true.
      Skip the failed Runtimes, or raise maxFailures'
    observedGeneration: 1
    reason: TooManyFailures
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: '1 failed, and spec.maxFailures is 0. The first is f2-failed: GardenerErr:
      Gardener gave up: [ERR_INFRA_UNAUTHORIZED] the cloud provider refused the request.
      Remove the cause, then change the spec or annotate the Runtime with operator.kyma-project.io/retry=true.
      Skip the failed Runtimes, or raise maxFailures'
    observedGeneration: 1
    reason: TooManyFailures
    status: "True"
    type: Stalled
  failed: 1
  failures:
  - message: 'GardenerErr: Gardener gave up: [ERR_INFRA_UNAUTHORIZED] the cloud provider
      refused the request. Remove the cause, then change the spec or annotate the
      Runtime with operator.kyma-project.io/retry=true'
    reason: UpdateFailed
    runtime: f2-failed
    stage: all
  lastProgressTime: "2026-12-30T06:54:39Z"
  observedGeneration: 1
  phase: Halted
  progress: 0/2
  stage: all
  stages:
  - done: 0
    failed: 1
    name: all
    skipped: 0
    startTime: "2026-12-30T06:54:39Z"
    updating: 0
    waiting: 1
  startTime: "2026-12-30T06:54:39Z"
---
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: RuntimeRollout
metadata:
  creationTimestamp: "2026-12-30T06:54:39Z"
  generation: 1
  name: running
  namespace: kcp-system
  uid: 81c27139-2cf3-4ae2-9974-6941f2d36007
spec:
  change:
    pendingDifferences: true
  maintenanceWindows: Ignore
  selector:
    matchExpressions:
    - key: example.org/role
      operator: In
      values:
      - forced
      - updating
      - waiting
  stages:
  - maxConcurrent: 2
    name: all
  timeout: 0s
status:
  conditions:
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: The stage all has 2 updating and 1 waiting
    observedGeneration: 1
    reason: Progressing
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-30T06:54:39Z"
    message: The stage all has 2 updating and 1 waiting
    observedGeneration: 1
    reason: Progressing
    status: "True"
    type: Reconciling
  configuration: tMcCcfZY
  failed: 0
  fields:
  - configMap[*]
  - spec.provider.workers[*].machine.image.version
  lastProgressTime: "2026-12-30T06:54:39Z"
  observedGeneration: 1
  phase: Progressing
  progress: 0/3
  stage: all
  stages:
  - done: 0
    failed: 0
    name: all
    skipped: 0
    startTime: "2026-12-30T06:54:39Z"
    updating: 2
    waiting: 1
  startTime: "2026-12-30T06:54:39Z"
