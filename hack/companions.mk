.PHONY: companions companion-crds bench-weeder generate-companions

build: companions
test-all: companion-crds
generate: generate-companions

companions: ## Build bin/weeder and bin/claims.
	$(GO_OURS) build -o $(BIN)/ ./cmd/weeder ./cmd/claims

companion-crds: $(BIN)/crds/pipelineruns.yaml ## Put Tekton's and Hive's CRDs in bin/crds, for the specs in test/claims.

# Tekton's module has its CRDs as files. That of Hive's API has only the types from which Hive generates them.
$(BIN)/crds/pipelineruns.yaml: test/claims/crds/go.mod $(BIN)/controller-gen
	cd test/claims/crds && $(BIN)/controller-gen crd paths=github.com/openshift/hive/apis/hive/v1 output:crd:dir=$(@D)
	go -C test/claims/crds mod download github.com/tektoncd/pipeline
	install -m 644 "$$(go -C test/claims/crds list -m -f '{{.Dir}}' github.com/tektoncd/pipeline)/config/300-crds/300-pipelinerun.yaml" $@

bench-weeder: landscape ## Measure the weeder's memory and speed with 500 namespaces of 20 pods.
	go test ./test/weeder -run '^$$' -bench . -benchtime 1x -timeout 30m

generate-companions: $(BIN)/controller-gen
	$(BIN)/controller-gen object paths=./internal/companions/claims/hive paths=./internal/companions/claims/tekton
