# An empty entry beside a real one is skipped.
spec:
  security: {administrators: [grace@example.org]}
  shoot:
    kubernetes:
      kubeAPIServer:
        additionalOidcConfig: [{}, {clientID: shop, issuerURL: "https://login.example.org/shop", requiredClaims: {team: shop}}]
