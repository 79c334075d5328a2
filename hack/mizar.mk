.PHONY: mizar mizar-lab demo-mizar bench-mizar test-mizar-upgrade generate-mizar manifests-mizar generate-bpf

MIZAR := internal/companions/mizar
# The committed objects are those of this compiler, with the headers of Debian 12. Others give other bytes.
CLANG ?= clang-14
LLVM_STRIP ?= llvm-strip-14

build: mizar
test-all: mizar-lab
generate: generate-mizar
manifests: manifests-mizar

mizar: ## Build bin/mizar.
	$(GO_OURS) build -o $(BIN)/mizar ./cmd/mizar

mizar-lab: mizar $(BIN)/etcd $(BIN)/kube-apiserver $(BIN)/kube-scheduler $(BIN)/cnitool

demo-mizar: mizar-lab ## Run Mizar on five partitions and four nodes until Ctrl-C; DEMO_ARGS=--once stops after the proof. Needs Linux and root.
	go build -o $(BIN)/mizar-demo ./test/mizar/demo
	@$(BIN)/mizar-demo $(DEMO_ARGS)

bench-mizar: mizar-lab ## Measure Mizar beside kernel VXLAN, and its aggregator and central operator with many Nodes. Needs Linux and root.
	go test ./test/mizar -run '^$$' -bench 'Mizar/$(BENCH)' -benchtime 1x -timeout 30m

test-mizar-upgrade: mizar-lab $(BIN)/mizar-before-tags ## Upgrade running nodes from the release before tags. Needs Linux, root and the git history.
	KIM_MIZAR_UPGRADE=1 go test -count=1 ./test/mizar -ginkgo.label-filter=upgrade -ginkgo.fail-on-empty

$(BIN)/mizar-before-tags:
	dir=$$(mktemp -d) && trap 'rm -rf "$$dir"' EXIT && git archive 33c68d2 | tar -x -C "$$dir" && go -C "$$dir" build -o $@ ./cmd/mizar

generate-mizar: $(BIN)/controller-gen
	$(BIN)/controller-gen object paths=./$(MIZAR)/api

manifests-mizar: $(BIN)/controller-gen
	$(BIN)/controller-gen crd paths=./$(MIZAR)/api output:crd:dir=config/mizar/crds

generate-bpf: $(BIN)/bpf2go ## Compile Mizar's eBPF programs. Needs Debian 12's clang-14, llvm-14 and libbpf-dev.
	cd $(MIZAR)/datapath && $(BIN)/bpf2go -go-package datapath -output-stem zz_generated -tags linux -cc $(CLANG) -strip $(LLVM_STRIP) \
		bpf bpf/mizar.c -- -Wall -Werror -I/usr/include/$$(uname -m)-linux-gnu

$(BIN)/bpf2go: hack/tools/go.mod
	go -C hack/tools build -o $@ github.com/cilium/ebpf/cmd/bpf2go

$(BIN)/cnitool: hack/tools/go.mod
	go -C hack/tools build -o $@ github.com/containernetworking/cni/cnitool

# envtest's programs do not include it. Without it, the demo and one spec say what is missing.
$(BIN)/kube-scheduler: | $(BIN)/kube-apiserver
	@for found in $(BIN)/conda/bin/kube-scheduler "$$(command -v kube-scheduler)"; do \
		if [ -x "$$found" ]; then ln -sf "$$found" $@; break; fi; done
