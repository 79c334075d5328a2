# Recorded by format1_record_test.go. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-27T11:17:49Z"
  labels:
    kubernetes.io/metadata.name: kyma-system
  name: kyma-system
  uid: c3ccc60e-2b42-46cc-9f9e-d3b47142aba4
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
data:
  details: |
    environmentInstanceID: instance-openstack
    globalAccountID: demo-account
    infrastructureConfig:
      apiVersion: openstack.provider.extensions.gardener.cloud/v1alpha1
      floatingPoolName: FloatingIP-external-kyma-01
      kind: InfrastructureConfig
      networks:
        worker: ""
        workers: 10.250.0.0/16
    instanceID: instance-openstack
    instanceName: demo-openstack
    lastReconcileTime: "2026-12-27T11:17:48Z"
    networkDetails:
      dualStackIPEnabled: false
    platformRegion: cf-eu10
    region: eu-de-1
    runtimeID: f1-openstack
    seedRegion: eu-de-1
    subaccountID: subaccount-openstack
    workerPools:
      kyma:
        autoScalerMax: 10
        autoScalerMin: 3
        haZones: true
        machineType: g_c2_m8
        name: cpu-worker-0
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:54Z"
  labels:
    reconciler.kyma-project.io/managed-by: infrastructure-manager
  name: kyma-provisioning-info
  namespace: kyma-system
  uid: 8b0af4c3-f743-440b-984b-801e1c4c578c
---
apiVersion: v1
data:
  config.json: '{"mirror": "registry.example.org"}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-27T11:17:49Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.json: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:49Z"
  name: rt-bootstrapper-config
  namespace: kyma-system
  uid: a0a53288-6a62-4ccd-93ad-c9a847ea5db8
---
apiVersion: v1
data:
  .dockerconfigjson: eyJhdXRocyI6IHt9fQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:49Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:.dockerconfigjson: {}
      f:type: {}
    manager: kim-bootstrapper
    operation: Apply
    time: "2026-12-27T11:17:49Z"
  name: registry-credentials
  namespace: kyma-system
  uid: 08f48c12-a487-4356-b983-641ca99b13e1
type: kubernetes.io/dockerconfigjson
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    operator.kyma-project.io/applied-manifests: sX4ZKMa8
  creationTimestamp: "2026-12-27T11:17:49Z"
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
    time: "2026-12-27T11:17:49Z"
  name: rt-bootstrapper-controller-manager
  namespace: kyma-system
  uid: 460393be-31b8-4163-9560-e0ac5c422d0d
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
  uid: 8625755c-85ba-4146-ab8b-83f9a4c8a116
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
  uid: 878c4e25-0490-45d8-908f-cbcc6e83a6e4
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: admin@example.org
