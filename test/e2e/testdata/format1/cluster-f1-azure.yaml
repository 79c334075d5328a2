# Recorded by format1_record_test.go. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-27T11:17:51Z"
  labels:
    kubernetes.io/metadata.name: kyma-system
  name: kyma-system
  uid: 93e479da-9290-44a5-aea8-09c165c9c059
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
data:
  details: |
    environmentInstanceID: instance-azure
    globalAccountID: demo-account
    infrastructureConfig:
      apiVersion: azure.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        vnet:
          cidr: 10.250.0.0/16
        zones:
        - cidr: 10.250.0.0/19
          name: 1
          natGateway:
            enabled: true
            idleConnectionTimeoutMinutes: 4
        - cidr: 10.250.32.0/19
          name: 2
          natGateway:
            enabled: true
            idleConnectionTimeoutMinutes: 4
        - cidr: 10.250.64.0/19
          name: 3
          natGateway:
            enabled: true
            idleConnectionTimeoutMinutes: 4
      zoned: true
    instanceID: instance-azure
    instanceName: demo-azure
    lastReconcileTime: "2026-12-27T11:17:50Z"
    networkDetails:
      dualStackIPEnabled: false
      kubeAPIServer:
        acl:
        - 203.0.113.0/24
    platformRegion: cf-eu10
    region: westeurope
    runtimeID: f1-azure
    seedRegion: westeurope
    subaccountID: subaccount-azure
    workerPools:
      kyma:
        autoScalerMax: 10
        autoScalerMin: 3
        haZones: true
        machineType: Standard_D2s_v5
        name: cpu-worker-0
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:54Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-provisioning-info
  namespace: kyma-system
  uid: 6f9a0f9d-787b-4b5e-906f-a1ad124f27d3
---
apiVersion: v1
data:
  config.json: '{"mirror": "registry.example.org"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:51Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.json: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:51Z"
  name: rt-bootstrapper-config
  namespace: kyma-system
  uid: 042e5f6f-5235-4ad0-9423-25be5d3b5504
---
apiVersion: v1
data:
  .dockerconfigjson: eyJhdXRocyI6IHt9fQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:51Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:.dockerconfigjson: {}
      f:type: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:51Z"
  name: registry-credentials
  namespace: kyma-system
  uid: 37c16931-3c7d-4188-aff0-23e1e8a57176
type: kubernetes.io/dockerconfigjson
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    operator.kyma-project.io/applied-manifests: sX4ZKMa8
  creationTimestamp: "2026-12-27T11:17:51Z"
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
    time: "2026-12-27T11:17:51Z"
  name: rt-bootstrapper-controller-manager
  namespace: kyma-system
  uid: 2ffd8650-e555-4663-a330-87264ffcd87e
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
  creationTimestamp: "2026-12-27T11:17:55Z"
  generation: 1
  labels:
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-oidc-0
  uid: bb0dc899-0fda-4192-9a0c-53e46d8e7d53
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
  creationTimestamp: "2026-12-27T11:17:55Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: admin-f231c61910703059
  uid: 3e816951-729a-464f-9959-001ff678aa4c
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: admin@example.org
