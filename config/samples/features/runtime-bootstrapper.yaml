# In KCP: the runtime bootstrapper's inputs. The Secret counts with --runtime-bootstrapper-kcp-pull-secret-name=pull-secret.
apiVersion: v1
kind: ConfigMap
metadata:
  name: runtime-bootstrapper-manifests
  namespace: kcp-system
data:
  manifests.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: rt-bootstrapper-controller-manager
      namespace: kyma-system
      labels: {app.kubernetes.io/version: 1.0.0}
    spec:
      selector:
        matchLabels: {app: rt-bootstrapper}
      template:
        metadata:
          labels: {app: rt-bootstrapper}
        spec:
          containers:
            - {name: manager, image: "registry.example.org/rt-bootstrapper:1.0.0"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: rt-bootstrapper-config
  namespace: kcp-system
data:
  config.json: '{"mirror": "registry.example.org"}'
---
apiVersion: v1
kind: Secret
metadata:
  name: pull-secret
  namespace: kcp-system
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {}}'
