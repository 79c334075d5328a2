# Recorded by format1_record_test.go. Do not edit.
apiVersion: v1
data:
  password: cmVwbGFjZS1tZQ==
  username: cmVhZGVy
kind: Secret
metadata:
  creationTimestamp: "2026-12-27T11:17:58Z"
  name: registry-login
  namespace: default
  uid: 3171c91c-79d0-4490-a3fe-e1961cc730be
type: Opaque
---
apiVersion: core.kyma-project.io/v1beta1
kind: RegistryCacheConfig
metadata:
  creationTimestamp: "2026-12-27T11:17:58Z"
  generation: 1
  name: private
  namespace: default
  uid: e3d8dbbd-2ad7-49fd-add8-f953edfbbcd0
spec:
  garbageCollection:
    ttl: 72h
  secretReferenceName: registry-login
  upstream: registry.example.org
  volume:
    size: 20Gi
status:
  conditions:
  - lastTransitionTime: "2026-12-27T11:18:01Z"
    message: The cache is set up
    observedGeneration: 1
    reason: RegistryCacheConfigured
    status: "True"
    type: RegistryCacheConfigured
  state: Ready
