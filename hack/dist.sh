#!/bin/sh
# Builds dist/kim-VERSION-OS-ARCH.tar.gz. "make dist" provides bin/sandbox, bin/kubectl and bin/helm first.
set -eu
version=$1 image=$2
name=kim-$version-$(go env GOOS)-$(go env GOARCH)
out=dist/$name

rm -rf dist
mkdir -p "$out"
go build -ldflags="-s -w -X main.version=$version" -o "$out/manager" ./cmd
for source in cmd/*/; do
	program=$(basename "$source")
	if [ "$program" = sandbox ]; then
		cp bin/sandbox "$out"
	else
		go build -ldflags="-s -w -X main.version=$version" -o "$out/$program" "./$source"
	fi
done
ln -s kimctl "$out/kubectl-kim"
ln -s kimctl "$out/kubectl_complete-kim"

render() {
	bin/kubectl kustomize "config/$1" >"$out/$2.in"
	sed "s|image: kim:latest|image: $image|" "$out/$2.in" >"$out/$2"
	rm "$out/$2.in"
}
render crd crds.yaml
render default install.yaml
render prometheus monitoring.yaml
render weeder weeder.yaml
render claims claims.yaml
render mizar mizar.yaml
cp config/garden/rbac.yaml "$out/garden-rbac.yaml"
cp config/policies/deletion.yaml "$out/deletion-policy.yaml"
cp config/prometheus/dashboard.json "$out"
# The sources too, since the docs link to them and the optional features come as kustomizations.
cp -R config "$out"
rm "$out/config/embed.go"

# A chart's version must be a semantic one, which the description of an untagged commit is not.
chart_version=$(echo "$version" | sed -E 's/^v?([0-9]+\.[0-9]+\.[0-9]+.*)$/\1/; t; s/^/0.0.0-g/')
sed "s|^image: kim:latest|image: $image|" config/chart/values.yaml >"$out/config/chart/values.yaml"
bin/helm package "$out/config/chart" --version "$chart_version" --app-version "$version" --destination "$out"
mv "$out/kim-$chart_version.tgz" "$out/kim-chart.tgz"
cp -R docs "$out"
[ ! -f README.md ] || cp README.md "$out"

tar -C dist -czf "$out.tar.gz" "$name"
echo "$out.tar.gz"
