# Recorded by format1_record_test.go. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-27T11:17:52Z"
  labels:
    kubernetes.io/metadata.name: kyma-system
  name: kyma-system
  uid: 0ac77072-8ee7-4400-9b67-df6b29ee892c
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
data:
  details: |
    environmentInstanceID: instance-alicloud
    globalAccountID: demo-account
    infrastructureConfig:
      apiVersion: alicloud.provider.extensions.gardener.cloud/v1alpha1
      kind: InfrastructureConfig
      networks:
        vpc:
          cidr: 10.250.0.0/16
        zones:
        - name: cn-shanghai-l
          worker: ""
          workers: 10.250.0.0/19
        - name: cn-shanghai-m
          worker: ""
          workers: 10.250.32.0/19
    instanceID: instance-alicloud
    instanceName: demo-alicloud
    lastReconcileTime: "2026-12-27T11:17:52Z"
    networkDetails:
      dualStackIPEnabled: false
    platformRegion: cf-cn40
    region: cn-shanghai
    runtimeID: f1-alicloud
    seedRegion: cn-shanghai
    subaccountID: subaccount-alicloud
    workerPools:
      kyma:
        autoScalerMax: 10
        autoScalerMin: 3
        haZones: false
        machineType: ecs.g9i.large
        name: cpu-worker-0
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:54Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-provisioning-info
  namespace: kyma-system
  uid: 9004673e-b363-4568-b346-308586173018
---
apiVersion: v1
data:
  config.json: '{"mirror": "registry.example.org"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:52Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.json: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:52Z"
  name: rt-bootstrapper-config
  namespace: kyma-system
  uid: 8f369142-729e-4f8f-b9ed-8f700e5758c3
---
apiVersion: v1
data:
  .dockerconfigjson: eyJhdXRocyI6IHt9fQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:52Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:.dockerconfigjson: {}
      f:type: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:52Z"
  name: registry-credentials
  namespace: kyma-system
  uid: 952d669b-9acc-4226-8559-6fdaa9ab4803
type: kubernetes.io/dockerconfigjson
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    operator.kyma-project.io/applied-manifests: sX4ZKMa8
  creationTimestamp: "2026-12-27T11:17:52Z"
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
    time: "2026-12-27T11:17:52Z"
  name: rt-bootstrapper-controller-manager
  namespace: kyma-system
  uid: 27ff52ca-89d8-4cc1-b3b6-7897053ec233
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
  creationTimestamp: "2026-12-27T11:17:54Z"
  generation: 1
  labels:
    operator.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-oidc-0
  uid: 591431e8-8ff1-4b99-a7be-56ef4391ac5d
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
  creationTimestamp: "2026-12-27T11:17:54Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: admin-f231c61910703059
  uid: 1fd5a116-618a-4549-8287-62b822e95e10
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: admin@example.org
