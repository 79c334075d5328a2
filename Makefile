BIN := $(CURDIR)/bin
IMG ?= kim:latest
KUBECTL ?= kubectl
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
GOLANGCI_LINT_VERSION := v2.15.0

# One of Gardener's test dependencies does not link with cgo, and nothing of ours needs it.
export CGO_ENABLED := 0

# RACE=1 runs our code, the manager included, under the race detector. Gardener's is left out: it
# would have to be compiled a second time.
GO_OURS := $(if $(RACE),CGO_ENABLED=1 GOFLAGS="$$(go env GOFLAGS) -race" go,go)
WITH_GARDENER := /cmd/sandbox|/test/landscape/garden|/test/scheduler

# The end-to-end specs mostly wait, so several landscapes share them.
LANDSCAPES ?= 3
# Picks the order of the specs, and what happens in the soaks.
SEED ?= 1
# Any text picks a share of the fault sweep.
SHARE ?= $(shell git rev-parse --short HEAD 2>/dev/null)
# The detector fails a spec in which a controller changes an object that belongs to a cache.
E2E := KUBE_CACHE_MUTATION_DETECTOR=true $(if $(RACE),CGO_ENABLED=1) $(BIN)/ginkgo $(if $(RACE),--race) --procs=$(LANDSCAPES) --seed=$(SEED) --timeout=2h $(GINKGO_ARGS)

.DEFAULT_GOAL := help
.PHONY: help build sandbox landscape demo dist test test-all test-faults generate manifests lint run install deploy docker-build

include $(wildcard hack/*.mk)

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build bin/manager and bin/kimctl.
	$(GO_OURS) build -ldflags='-X main.version=$(VERSION)' -o $(BIN)/manager ./cmd
	go build -ldflags='-X main.version=$(VERSION)' -o $(BIN)/kimctl ./cmd/kimctl

sandbox: ## Build bin/sandbox.
	@test -x $(BIN)/sandbox || echo "The first build compiles Gardener's API server. That takes about 7 minutes on two cores."
	go build -ldflags='-s -w' -o $(BIN)/sandbox ./cmd/sandbox

landscape: sandbox build $(BIN)/etcd $(BIN)/kube-apiserver

demo: landscape ## Run the operator on a local landscape until Ctrl-C; DEMO_ARGS=--once stops after the proof.
	@$(BIN)/sandbox $(DEMO_ARGS)

dist: sandbox $(BIN)/kube-apiserver $(BIN)/helm ## Build the release archive in dist/, with the image IMG in its manifests.
	hack/dist.sh '$(VERSION)' '$(IMG)'

# What "make test" leaves to "make test-all": these packages, and the end-to-end specs with one of these labels.
COMPANIONS := /internal/companions|/cmd/(weeder|claims|mizar)|/test/(weeder|claims|mizar|scheduler)
LONG_SPECS := faults || install || large || recordings

test: landscape $(BIN)/ginkgo ## Run the unit tests and the controller specs.
	$(GO_OURS) test -timeout 30m $$(go list ./... | grep -vE '$(WITH_GARDENER)|$(COMPANIONS)|/test/(e2e|keb|monitoring|chart|console|demo)')
	$(GO_OURS) test -count=1 -timeout 30m ./test/console -ginkgo.label-filter='!browser && !chart'
	$(E2E) --label-filter='!($(LONG_SPECS))' ./test/e2e

test-all: test test-console $(BIN)/helm $(BIN)/helm3 ## Also run a share of the fault sweep, the soaks, the recordings, the chart, the alert rules, the console in a browser and the companions.
	@command -v prometheus >/dev/null && command -v promtool >/dev/null || \
		echo "Skipping the checks of the alert rules and the dashboard: prometheus and promtool are not on the PATH."
	$(GO_OURS) test -timeout 30m ./test/keb ./test/monitoring ./test/chart $$(go list ./... | grep -E '$(COMPANIONS)' | grep -vE '$(WITH_GARDENER)')
	KIM_SWEEP_SHARE='$(SHARE)' $(E2E) --label-filter='$(LONG_SPECS)' ./test/e2e
	go test ./test/scheduler
	hack/try-consumer.sh $(BIN)

test-faults: landscape $(BIN)/ginkgo ## Run the whole fault sweep and the soak.
	KIM_FAULTS=all $(E2E) --label-filter=faults ./test/e2e

generate: $(BIN)/controller-gen ## Generate the deep-copy functions.
	$(BIN)/controller-gen object paths=./api/...

manifests: $(BIN)/controller-gen ## Generate the CRDs and the roles in KCP.
	$(BIN)/controller-gen crd:allowDangerousTypes=true paths=./api/... output:crd:dir=config/crd/bases
	go run ./hack/tighten-crds config/crd/bases/*.yaml
	$(BIN)/controller-gen rbac:roleName=kim paths=./internal/operator paths=./internal/controller/... output:rbac:dir=config/rbac

lint: $(BIN)/golangci-lint ## Run golangci-lint and go vet on all code.
	$(BIN)/golangci-lint run ./...
	go vet ./...
	go -C test/consumer vet ./...

run: ## Run the manager from source; pass its flags in ARGS.
	go run ./cmd $(ARGS)

install: ## Install the CRDs in kubectl's current cluster.
	$(KUBECTL) apply --server-side -k config/crd

deploy: ## Deploy the manager with the image IMG in kubectl's current cluster.
	$(KUBECTL) kustomize config/default | sed 's|image: kim:latest|image: $(IMG)|' | $(KUBECTL) apply -f -

docker-build: ## Build the image IMG.
	docker build --build-arg VERSION=$(VERSION) -t $(IMG) .

$(BIN)/controller-gen: hack/tools/go.mod
	go -C hack/tools build -o $@ sigs.k8s.io/controller-tools/cmd/controller-gen

# Built from source, because packaged versions are too old for the API servers.
$(BIN)/etcd: hack/tools/go.mod
	go -C hack/tools build -o $@ go.etcd.io/etcd/server/v3

$(BIN)/ginkgo: go.mod
	go build -o $@ github.com/onsi/ginkgo/v2/ginkgo

$(BIN)/golangci-lint:
	GOBIN=$(BIN) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(BIN)/helm:
	mkdir -p $(BIN)
	hack/fetch-helm.sh $@ 4.2.0

$(BIN)/helm3:
	mkdir -p $(BIN)
	hack/fetch-helm.sh $@ 3.19.0

$(BIN)/kube-apiserver:
	mkdir -p $(BIN)
	hack/fetch-kubernetes.sh $(BIN)
