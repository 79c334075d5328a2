# A stand-in for the API that Gardener's OIDC extension installs in each cluster. Nothing acts on it here.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: openidconnects.authentication.gardener.cloud
spec:
  group: authentication.gardener.cloud
  names: {kind: OpenIDConnect, plural: openidconnects}
  scope: Cluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [clientID, issuerURL]
              properties:
                clientID: {type: string, minLength: 1}
                issuerURL: {type: string, minLength: 1}
                usernameClaim: {type: string}
                usernamePrefix: {type: string}
                groupsClaim: {type: string}
                groupsPrefix: {type: string}
                caBundle: {type: string, format: byte}
                supportedSigningAlgs:
                  type: array
                  items: {type: string}
                requiredClaims:
                  type: object
                  additionalProperties: {type: string}
                jwks:
                  type: object
                  properties:
                    keys: {type: string, format: byte}
