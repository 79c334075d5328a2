.PHONY: companions bench-weeder generate-companions

build test: companions
generate: generate-companions

companions: ## Build bin/weeder and bin/claims.
	$(GO_OURS) build -o $(BIN)/ ./cmd/weeder ./cmd/claims

bench-weeder: landscape ## Measure the weeder's memory and speed with 500 namespaces of 20 pods.
	go test ./test/weeder -run '^$$' -bench . -benchtime 1x -timeout 30m

generate-companions: $(BIN)/controller-gen
	$(BIN)/controller-gen object paths=./internal/companions/claims/hive paths=./internal/companions/claims/tekton
