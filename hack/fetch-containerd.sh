#!/bin/sh
# Unpacks Debian's containerd, runc and static busybox into the given directory. Installing them would start a service.
set -eu
target=$1

if ! command -v apt-get >/dev/null 2>&1; then
	echo "This needs Debian's apt-get. Otherwise put containerd, containerd-shim-runc-v2, ctr, runc and a static busybox in $target." >&2
	exit 1
fi

echo "Fetching containerd, runc and busybox-static with apt-get"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$work" && apt-get download -qq containerd runc busybox-static) || {
	echo "The download has failed. If apt's lists are missing or old, run 'apt-get update'." >&2
	exit 1
}
for package in "$work"/*.deb; do
	dpkg-deb -x "$package" "$work/root"
done

# The directories differ between Debian's releases. containerd comes last, since make takes it for the sign of success.
mkdir -p "$target"
for program in busybox runc ctr containerd-shim-runc-v2 containerd; do
	cp "$(find "$work/root" -type f -path "*bin/$program")" "$target/$program"
done
