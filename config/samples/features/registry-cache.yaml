# In a customer's cluster with the module registry-cache: a cache of a private registry.
apiVersion: v1
kind: Secret
metadata:
  name: registry-login
  namespace: default
stringData:
  username: reader
  password: replace-me
---
apiVersion: core.kyma-project.io/v1beta1
kind: RegistryCacheConfig
metadata:
  name: private
  namespace: default
spec:
  upstream: registry.example.org
  secretReferenceName: registry-login
  volume: {size: 20Gi}
  garbageCollection: {ttl: 72h}
