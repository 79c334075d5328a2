apiVersion: security.gardener.cloud/v1alpha1
kind: CredentialsBinding
metadata:
  name: our-account
  labels: {hyperscalerType: aws}
provider: {type: aws}
credentialsRef: {apiVersion: v1, kind: Secret, namespace: garden-kyma, name: our-account}
---
apiVersion: v1
kind: Secret
metadata: {name: our-account}
