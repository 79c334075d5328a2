# The values that the gardenlet gives its own weeder, in the form in which it writes them.
servicesAndDependantSelectors:
  etcd-main-client:
    podSelectors:
    - matchExpressions:
      - key: gardener.cloud/role
        operator: In
        values:
        - controlplane
      - key: role
        operator: In
        values:
        - apiserver
  kube-apiserver:
    podSelectors:
    - matchExpressions:
      - key: gardener.cloud/role
        operator: In
        values:
        - controlplane
      - key: role
        operator: NotIn
        values:
        - main
        - apiserver
watchDuration: 5m0s
