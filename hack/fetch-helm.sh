#!/bin/sh
# Puts helm into the given directory.
set -eu
bin=$1
version=4.2.0

if command -v micromamba >/dev/null 2>&1; then
	echo "Fetching Helm $version from conda-forge"
	micromamba create -y -q -p "$bin/conda-helm" -c conda-forge "kubernetes-helm=$version" >/dev/null
	ln -sf "$bin/conda-helm/bin/helm" "$bin/helm"
else
	GOBIN=$bin go install "helm.sh/helm/v4/cmd/helm@v$version"
fi
