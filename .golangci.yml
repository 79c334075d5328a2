version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - ginkgolinter
    - gocritic
    - gosec
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        pure:
          files: ["**/internal/shoot/**", "**/internal/provider/**", "**/internal/answer/**", "**/internal/status/**", "**/internal/history/**", "**/internal/calendar/**", "**/internal/selection/**", "**/internal/view/**", "**/internal/seed/**", "**/internal/rollout/**", "**/internal/inventory/**", "**/internal/ownership/**", "**/internal/deletion/**", "**/internal/restore/**", "**/internal/runtimecopy/**", "**/internal/kubeconfig/**", "**/internal/config/**", "**/internal/document/**", "**/mizar/network/**", "**/api/**"]
          deny:
            - {pkg: sigs.k8s.io/controller-runtime, desc: pure packages take facts as values}
            - {pkg: k8s.io/client-go/rest, desc: pure packages take facts as values}
            - {pkg: k8s.io/client-go/kubernetes, desc: pure packages take facts as values}
            - {pkg: k8s.io/client-go/dynamic, desc: pure packages take facts as values}
            - {pkg: github.com/kyma-project/kim/internal/kube$, desc: pure packages take facts as values}
            - {pkg: github.com/kyma-project/kim/internal/garden, desc: pure packages take facts as values}
            - {pkg: github.com/kyma-project/kim/internal/facts, desc: pure packages take facts as values}
        one-way:
          files: ["**/internal/**", "!**/internal/controller/**", "!**/internal/operator/**"]
          deny:
            - {pkg: github.com/kyma-project/kim/internal/controller, desc: imports run from the controllers to the rest}
        companions:
          files: ["$all", "!**/internal/companions/**", "!**/cmd/weeder/**", "!**/cmd/claims/**", "!**/cmd/mizar/**", "!**/test/mizar/**"]
          deny:
            - {pkg: github.com/kyma-project/kim/internal/companions, desc: only their own programs link the companions}
        light:
          files: ["$all", "!$test", "!**/test/**", "!**/cmd/sandbox/**"]
          deny:
            - {pkg: github.com/gardener/gardener/test, desc: only the sandbox links Gardener's servers}
            - {pkg: github.com/gardener/gardener/pkg/scheduler, desc: only the sandbox links Gardener's servers}
            - {pkg: github.com/gardener/gardener/pkg/apiserver, desc: only the sandbox links Gardener's servers}
            - {pkg: github.com/kyma-project/kim/test, desc: only the sandbox links the landscape}
        real-parts:
          files: ["$all", "!**/test/scheduler/**"]
          deny:
            - {pkg: sigs.k8s.io/controller-runtime/pkg/client/fake, desc: specs run on real API servers}
    gocritic:
      enabled-checks: [initClause, sloppyReassign]
    gosec:
      excludes: [G101] # Takes the names of annotations and Secrets for credentials.
    misspell:
      ignore-rules: [reconcilation] # In the name of a flag that deployments use.
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports
          arguments:
            - allowedPackages: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega, github.com/onsi/gomega/gstruct]
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega, github.com/onsi/gomega/gstruct]
  exclusions:
    rules:
      # Test code starts programs, opens files by computed names, and seeds its random numbers.
      - {path: '(^test/|_test\.go$)', linters: [gosec]}
      # A spec reads better with its values spelt out, even while they are all the same.
      - {path: '_test\.go$', linters: [unparam]}
      # Live Shoots still carry the fields that Gardener has deprecated.
      - {linters: [staticcheck], text: 'SA1019: .*(SecretBinding|SecretName|CloudProfileName|Addons|DNS\)\.Providers|DNSProvider\)\.Primary|KubeMaxPDVols|ExpirationDate|WatchCacheSizes\)\.Default)'}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/kyma-project/kim]
