# Recorded by format1_record_test.go. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-27T11:17:47Z"
  labels:
    kubernetes.io/metadata.name: kyma-system
  name: kyma-system
  uid: 98498e49-fa13-40ac-be95-daeef261418b
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
data:
  details: |
    environmentInstanceID: instance-gcp
    globalAccountID: demo-account
    infrastructureConfig:
      apiVersion: gcp.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        worker: 10.250.0.0/16
        workers: 10.250.0.0/16
    instanceID: instance-gcp
    instanceName: demo-gcp
    lastReconcileTime: "2026-12-27T11:17:46Z"
    networkDetails:
      dualStackIPEnabled: false
    platformRegion: cf-eu10
    region: europe-west3
    runtimeID: f1-gcp
    seedRegion: europe-west3
    subaccountID: subaccount-gcp
    workerPools:
      kyma:
        autoScalerMax: 10
        autoScalerMin: 3
        haZones: true
        machineType: n2-standard-2
        name: cpu-worker-0
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:57Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-provisioning-info
  namespace: kyma-system
  uid: 49b066c8-7ef2-4f2e-b567-8e5fbe3a1a6f
---
apiVersion: v1
data:
  config.json: '{"mirror": "registry.example.org"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:47Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.json: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:47Z"
  name: rt-bootstrapper-config
  namespace: kyma-system
  uid: 6a4dc79b-1888-492e-a84a-af63d012518e
---
apiVersion: v1
data:
  .dockerconfigjson: eyJhdXRocyI6IHt9fQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:47Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:.dockerconfigjson: {}
      f:type: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:47Z"
  name: registry-credentials
  namespace: kyma-system
  uid: 8f0b44d9-1856-4c68-bb74-7215bd84206c
type: kubernetes.io/dockerconfigjson
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    operator.kyma-project.io/applied-manifests: sX4ZKMa8
  creationTimestamp: "2026-12-27T11:17:47Z"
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
    time: "2026-12-27T11:17:47Z"
  name: rt-bootstrapper-controller-manager
  namespace: kyma-system
  uid: b7692fe3-9901-4c09-832b-71c4001a48eb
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
  creationTimestamp: "2026-12-27T11:17:58Z"
  generation: 1
  labels:
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-oidc-0
  uid: bf1305d0-9dfc-44b4-a9a4-3641eabd0aec
spec:
  clientID: kyma-shared
  groupsClaim: groups
  issuerURL: https://shared.example.org
  jwks: {}
  supportedSigningAlgs:
  - RS256
  usernameClaim: sub
  usernamePrefix: '-'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  creationTimestamp: "2026-12-27T11:17:58Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: admin-f231c61910703059
  uid: 5613f0fc-2de7-451d-a6f6-c5f1aca50aa7
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: admin@example.org
