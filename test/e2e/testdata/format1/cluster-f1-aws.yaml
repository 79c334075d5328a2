# Recorded by format1_record_test.go. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-27T11:17:53Z"
  labels:
    kubernetes.io/metadata.name: kyma-system
  name: kyma-system
  uid: 813c9782-8e81-4464-9b72-ab0556e48a7d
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
    lastReconcileTime: "2026-12-27T11:18:02Z"
    networkDetails:
      dualStackIPEnabled: false
      kubeAPIServer:
        acl:
        - 198.51.100.0/24
    platformRegion: cf-eu10
    region: eu-central-1
    runtimeID: f1-aws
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
  creationTimestamp: "2026-12-27T11:17:54Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-provisioning-info
  namespace: kyma-system
  uid: 97b0c349-4ec4-4fe9-bfad-ccad977a232a
---
apiVersion: v1
data:
  config.json: '{"mirror": "registry.example.org"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:53Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.json: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:53Z"
  name: rt-bootstrapper-config
  namespace: kyma-system
  uid: ba4ca9ea-fecb-41c5-b358-6361782f3c5c
---
apiVersion: v1
data:
  token: cmVwbGFjZS1tZQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:56Z"
  labels:
    operator.kyma-project.io/managed-by: infrastructure-manager
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:token: {}
      f:metadata:
        f:labels:
          f:operator.kyma-project.io/managed-by: {}
      f:type: {}
    manager: infrastructure-manager
    operation: Apply
    time: "2026-12-27T11:17:56Z"
  name: auditlog-read-credentials
  namespace: kyma-system
  uid: e79775e0-1cff-4c92-a308-4dd39b1fa1bc
type: Opaque
---
apiVersion: v1
data:
  .dockerconfigjson: eyJhdXRocyI6IHt9fQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:53Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:.dockerconfigjson: {}
      f:type: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:53Z"
  name: registry-credentials
  namespace: kyma-system
  uid: 522aab20-a23d-40e0-aec7-8079d49a2299
type: kubernetes.io/dockerconfigjson
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    operator.kyma-project.io/applied-manifests: sX4ZKMa8
  creationTimestamp: "2026-12-27T11:17:53Z"
  generation: 2
  labels:
    app.kubernetes.io/version: 1.0.0
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          f:app.kubernetes.io/version: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"manager"}:
                .: {}
                f:image: {}
                f:name: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:53Z"
  name: rt-bootstrapper-controller-manager
  namespace: kyma-system
  uid: 782888e2-5233-49d7-b01a-af3c21c44d5f
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: rt-bootstrapper
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: rt-bootstrapper
    spec:
      containers:
      - image: registry.example.org/rt-bootstrapper:1.0.0
        imagePullPolicy: IfNotPresent
        name: manager
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastTransitionTime: null
    lastUpdateTime: null
    status: "True"
    type: Available
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
---
apiVersion: authentication.gardener.cloud/v1alpha1
kind: OpenIDConnect
metadata:
  creationTimestamp: "2026-12-27T11:17:56Z"
  generation: 1
  labels:
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-oidc-0
  uid: 035c67a7-d58b-45de-b244-e8297b359a9d
spec:
  clientID: portal
  issuerURL: https://portal.example.org
  jwks: {}
  requiredClaims:
    team: ops
  usernameClaim: sub
---
apiVersion: authentication.gardener.cloud/v1alpha1
kind: OpenIDConnect
metadata:
  creationTimestamp: "2026-12-27T11:17:56Z"
  generation: 1
  labels:
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-oidc-1
  uid: e7c6dd47-2d69-445c-90c8-8020683ef3ee
spec:
  clientID: pipeline
  issuerURL: https://pipeline.example.org
  jwks: {}
  usernameClaim: sub
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  creationTimestamp: "2026-12-27T11:17:56Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: admin-5966e94bf56dd1f2
  uid: 8384d374-1224-4cd4-b560-3b16b65b5de9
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
  creationTimestamp: "2026-12-27T11:17:56Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: admin-f9d5b3a129ae014f
  uid: 1d37d08d-bfa8-4ebc-b153-14bfbb760b2f
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: first@example.org
