# Without the CRDs and the namespace, so that deleting all this removes no Runtime.
resources:
  - ../rbac
  - ../manager
  - ../policies
  - ../features/secure-metrics
  - roles.yaml
