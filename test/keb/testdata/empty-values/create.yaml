# The zero value of each field that can do without a value, as Go encodes it.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: Runtime
metadata:
  name: empty-values
  namespace: kcp-system
  labels:
    kyma-project.io/runtime-id: empty-values
    kyma-project.io/instance-id: instance-empty-values
    kyma-project.io/global-account-id: account-empty-values
    kyma-project.io/subaccount-id: subaccount-empty-values
    kyma-project.io/broker-plan-id: plan-gcp
    kyma-project.io/broker-plan-name: gcp
    kyma-project.io/region: me-central2
    operator.kyma-project.io/kyma-name: empty-values
spec:
  imageRegistryCache: null
  auditLogAccessEnabled: false
  security:
    administrators: null
    networking: {filter: {egress: {enabled: false}, ingress: {enabled: false}}}
  shoot:
    name: k-empty
    purpose: ""
    platformRegion: ""
    licenceType: ""
    region: me-central2
    enforceSeedLocation: false
    controlPlane: {highAvailability: {failureTolerance: {type: ""}}}
    kubernetes:
      version: ""
      kubeAPIServer:
        acl: {}
        oidcConfig: {clientID: "", issuerURL: "", signingAlgs: null}
        additionalOidcConfig: [{clientID: "", issuerURL: "", usernamePrefix: "", signingAlgs: [], requiredClaims: {}, jwks: ""}]
    networking: {type: "", vpcNetwork: "", dualStack: false, nodes: 10.180.0.0/20, pods: 10.64.0.0/12, services: 10.80.0.0/13}
    provider:
      type: gcp
      additionalWorkers: null
      infrastructureConfig: null
      workers:
        - name: ""
          machine: {type: n2-standard-16, architecture: "", image: {name: "", version: ""}}
          volume: {name: "", type: "", size: ""}
          cri: {name: ""}
          kubernetes: {version: "", kubelet: {}}
          caBundle: ""
          kubeletDataVolumeName: ""
          updateStrategy: ""
          providerConfig: {}
          machineControllerManager: {}
          clusterAutoscaler: {}
          dataVolumes: []
          sysctls: {}
          zones: [me-central2-b]
          minimum: 1
          maximum: 1
          maxSurge: 1
          maxUnavailable: 0
