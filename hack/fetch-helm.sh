#!/bin/sh
# Usage: fetch-helm.sh FILE VERSION
# Puts that version of Helm at the given path.
set -eu
file=$1 version=$2
home=$(dirname "$file")/helm-$version

if command -v micromamba >/dev/null 2>&1; then
	echo "Fetching Helm $version from conda-forge"
	micromamba create -y -q -p "$home" -c conda-forge "kubernetes-helm=$version" >/dev/null
else
	GOBIN=$home/bin go install "helm.sh/helm/v${version%%.*}/cmd/helm@v$version"
fi
ln -sf "$home/bin/helm" "$file"
