# The namespace of the ClusterPools. It is not among the resources, so that deleting all this removes no pool.
namespace: cluster-pools
resources:
  - rbac.yaml
  - deployment.yaml
