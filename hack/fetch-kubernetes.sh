#!/bin/sh
# Puts kube-apiserver and kubectl into the given directory.
set -eu
bin=$1
version=1.34

if [ -n "${KUBEBUILDER_ASSETS:-}" ]; then
	from=$KUBEBUILDER_ASSETS
elif command -v micromamba >/dev/null 2>&1; then
	echo "Fetching Kubernetes $version from conda-forge"
	micromamba create -y -q -p "$bin/conda" -c conda-forge "kubernetes-server=$version" "kubernetes-client=$version" >/dev/null
	from=$bin/conda/bin
else
	echo "Fetching Kubernetes $version with setup-envtest"
	GOBIN=$bin go install sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.2
	from=$("$bin/setup-envtest" use "$version.x" --bin-dir "$bin/envtest" -p path)
fi

for tool in kubectl kube-apiserver; do
	if [ ! -x "$from/$tool" ]; then
		echo "$from has no $tool. Set KUBEBUILDER_ASSETS to a directory that does." >&2
		exit 1
	fi
	ln -sf "$(cd "$from" && pwd)/$tool" "$bin/$tool"
done
