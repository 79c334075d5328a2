#!/bin/sh
# Unpacks the archive of "make dist" in an empty folder and uses it as a newcomer would.
set -eu
root=$PWD
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
tar -C "$dir" --strip-components=1 -xzf dist/kim-*.tar.gz
cd "$dir"

./kimctl --version
./manager --version
./mizar --version
"$root/bin/helm" template kim kim-chart.tgz --namespace kcp-system --set-file config=config/samples/operator/config.yaml | grep -x 'kind: Deployment'
./kimctl render -f config/samples/runtime-aws.yaml --config config/samples/operator/config.yaml | grep -x 'kind: Shoot'

if KUBEBUILDER_ASSETS='' ./sandbox --once >missing.log 2>&1 || ! grep setup-envtest missing.log; then
	cat missing.log
	echo "Without etcd and kube-apiserver, the sandbox must fail and say how to get them." >&2
	exit 1
fi
KUBEBUILDER_ASSETS=$root/bin ./sandbox --once
