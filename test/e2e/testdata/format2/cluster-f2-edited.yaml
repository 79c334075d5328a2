# Recorded by format2_record_test.go. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-30T06:54:28Z"
  labels:
    kubernetes.io/metadata.name: kyma-system
  name: kyma-system
  uid: f4419fb2-e199-47bb-a370-6960bdf44998
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
data:
  details: |
    environmentInstanceID: instance-aws
    globalAccountID: demo-account
    infrastructureConfig:
      apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        vpc:
          cidr: 10.250.0.0/16
        zones:
        - internal: 10.250.48.0/20
          name: eu-central-1a
          public: 10.250.32.0/20
          workers: 10.250.0.0/19
        - internal: 10.250.112.0/20
          name: eu-central-1b
          public: 10.250.96.0/20
          workers: 10.250.64.0/19
        - internal: 10.250.176.0/20
          name: eu-central-1c
          public: 10.250.160.0/20
          workers: 10.250.128.0/19
    instanceID: instance-aws
    instanceName: demo-aws
    lastReconcileTime: "2026-12-30T06:54:38Z"
    networkDetails:
      dualStackIPEnabled: false
    platformRegion: cf-eu10
    region: eu-central-1
    runtimeID: f2-edited
    seedRegion: eu-central-1
    subaccountID: subaccount-aws
    workerPools:
      custom:
      - autoScalerMax: 3
        autoScalerMin: 0
        haZones: false
        machineType: m6i.large
        name: batch
      kyma:
        autoScalerMax: 10
        autoScalerMin: 3
        haZones: true
        machineType: m6i.large
        name: cpu-worker-0
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-30T06:54:28Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-provisioning-info
  namespace: kyma-system
  uid: db2282ba-63e6-46cd-beec-797633e6c8c8
---
apiVersion: authentication.gardener.cloud/v1alpha1
kind: OpenIDConnect
metadata:
  creationTimestamp: "2026-12-30T06:54:30Z"
  generation: 1
  labels:
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-oidc-0
  uid: 681ab5da-f59c-4cd0-a310-9e2d1a553a56
spec:
  clientID: portal
  issuerURL: https://portal.example.org
  jwks: {}
  usernameClaim: sub
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  creationTimestamp: "2026-12-30T06:54:38Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: admin-5966e94bf56dd1f2
  uid: 2f7a165a-07c2-4541-b0b6-856421e2514c
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: second@example.org
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  creationTimestamp: "2026-12-30T06:54:30Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: admin-f9d5b3a129ae014f
  uid: 7a65b6ed-18a0-4e7b-a29b-55f129a5d7d0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: first@example.org
