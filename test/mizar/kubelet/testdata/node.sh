#!/bin/sh
# Runs containerd and a kubelet in namespaces of their own, in which they cannot change the machine.
# Usage: node.sh NAME IP KUBECONFIG PROGRAM_DIR LOG_DIR IMAGE_ARCHIVE...
set -eu
if [ $$ != 1 ]; then
	exec unshare --mount --propagation private --uts --ipc --pid --fork --kill-child --mount-proc "$0" "$@"
fi
name=$1 ip=$2 kubeconfig=$3 programs=$4 logs=$5
shift 5
here=$(dirname "$0")
PATH=$programs:$here:$PATH

for dir in /run /var/lib /var/log /opt; do
	mount --no-mtab -t tmpfs -o mode=755 tmpfs $dir
done
mkdir -p /run/etc/upper /run/etc/work /run/sysctl /var/log/pods
mount -t overlay -o lowerdir=/etc,upperdir=/run/etc/upper,workdir=/run/etc/work overlay /etc
# The machine's own pod network is not this node's.
mkdir -p /etc/cni
mount -t tmpfs tmpfs /etc/cni
mount -t bpf bpf /sys/fs/bpf
mount --bind "$logs" /var/log/pods

# With "bind", only this namespace's mount becomes read-only, and not the file system.
for hierarchy in $(findmnt --submounts --list --noheadings --output TARGET /sys/fs/cgroup); do
	mount -o remount,bind,ro "$hierarchy"
done

# These settings have no namespace, so a kubelet would change them for the whole machine. It finds its values in plain files instead.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
	kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
	path=${setting%=*}
	echo "${setting#*=}" >"/run/sysctl/${path##*/}"
	mount --bind "/run/sysctl/${path##*/}" "/proc/sys/$path"
done

# The daemon's pod must see the network namespaces that containerd mounts later.
mount --make-rshared /

containerd --config "$here/containerd.toml" >"$logs/containerd.log" 2>&1 &
# ctr waits for containerd only once the socket exists.
until [ -S /run/containerd/containerd.sock ]; do
	kill -0 $!
	sleep 0.1
done
for archive in "$@"; do
	ctr --namespace k8s.io images import "$archive"
done

# The shell stays, since the first process of a namespace has to reap the orphans.
kubelet --config "$here/kubelet.yaml" --kubeconfig "$kubeconfig" --hostname-override "$name" --node-ip "$ip" &
wait $!
