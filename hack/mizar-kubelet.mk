.PHONY: test-mizar-kubelet

# The programs of a node, and the controllers that make its pods.
NODE_BIN := $(BIN)/node

test-mizar-kubelet: mizar-lab $(NODE_BIN)/containerd $(NODE_BIN)/kubelet $(NODE_BIN)/kube-controller-manager ## Run Mizar's DaemonSet and a workload on real kubelets and containerd. Needs Debian and root.
	KIM_KUBELET=1 go test -count=1 -timeout 20m ./test/mizar/kubelet -v $(GINKGO_ARGS)

$(NODE_BIN)/containerd:
	hack/fetch-containerd.sh $(NODE_BIN)

# They come with conda-forge's API server, but not with envtest's.
$(NODE_BIN)/kubelet $(NODE_BIN)/kube-controller-manager: | $(BIN)/kube-apiserver
	@mkdir -p $(NODE_BIN)
	@for found in $(BIN)/conda/bin/$(@F) "$$(command -v $(@F))"; do \
		if [ -x "$$found" ]; then ln -sf "$$found" $@; exit; fi; done; \
		echo "Found no $(@F). Put it on the PATH, or install micromamba and remove $(BIN)/kube-apiserver." >&2; exit 1
