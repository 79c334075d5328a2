# A rotating kubeconfig for a Shoot that has no Runtime.
apiVersion: infrastructuremanager.kyma-project.io/v1
kind: GardenerCluster
metadata:
  name: build-farm
  namespace: kcp-system
spec:
  shoot:
    name: build-farm
  kubeconfig:
    secret: {name: kubeconfig-build-farm, namespace: kcp-system, key: config}
