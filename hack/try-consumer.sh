#!/bin/sh
# Runs test/consumer as another team would: outside the checkout, with nothing of ours but the programs in a folder.
set -eu
programs=$(cd "$1" && pwd)
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
cp -R "$(dirname "$0")/../test/consumer/." "$dir"
cd "$dir"

if grep kyma-project/kim go.mod; then
	echo "The example must not require our module." >&2
	exit 1
fi
PATH=$programs:$PATH KUBEBUILDER_ASSETS=$programs GOWORK=off go test -count 1 ./...
