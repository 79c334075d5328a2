// What the daemon tells the programs, and what they learn and count. The maps are pinned and outlive the daemon,
// so a map whose layout changes needs a new name.
#pragma once

// The daemon sets these when it loads the programs.
const volatile __be32 node_address;
const volatile __u32 uplink_ifindex;
const volatile __u32 pod_mtu;
const volatile __u64 path_lifetime_ns;
// The node's end of the veth through which the kubelet's probes come.
const volatile __be32 prober_address;
const volatile __u32 prober_ifindex;

struct vpc_address {
	__u32 vni;
	__be32 address;
};

struct vpc_prefix {
	__u32 length; // Includes the 32 bits of the VNI.
	struct vpc_address first;
};

// A pod on this node.
struct pod {
	__u32 vni;
	__be32 address, netmask, gateway;
};

#define MAX_NODES 8

// The bouncers of a subnet, or the dividers of a VPC.
struct nodes {
	__u32 count;
	__be32 addresses[MAX_NODES];
};

struct path {
	__u64 confirmed_ns;
	__be32 node;
};

// What tells a VPC from another that had its VNI, as before a restore of the Mizar partition.
struct tag {
	__u32 high, low;
};

// Another node.
struct peer {
	// It has yet to be upgraded, and sends no tags.
	bool untagged;
};

// One port of a Service.
struct service {
	__u32 vni;
	__be32 address;
	__be16 port;
	__u8 protocol, padding;
};

struct backend {
	__be32 address;
	__be16 port, padding;
};

struct backend_slot {
	struct service service;
	__u32 slot;
};

struct ready_backend {
	struct service service;
	struct backend backend;
};

enum flow_kind { FLOW_OUT, FLOW_IN, FRAGMENTS_OUT, FRAGMENTS_IN };

// One direction of a pod's connection, as its packets come. The pod goes by its veth, since its address may be reused.
struct flow_key {
	__u32 ifindex;
	__be32 peer;
	__be16 peer_port, own_port;
	__u8 protocol, kind;
	__u16 padding;
};

// What those packets are changed to.
struct flow {
	__u64 seen_ns;
	__be32 peer;
	__be16 peer_port, own_port;
	__u64 closing;
};

// The counters are pinned too, so a new one goes at the end.
enum counter {
	COUNT_DELIVERED,
	COUNT_SENT_DIRECT,
	COUNT_SENT_TO_BOUNCER,
	COUNT_SENT_TO_DIVIDER,
	COUNT_BOUNCED,
	COUNT_DIVIDED,
	COUNT_RETURNED,
	DROP_UNKNOWN_INTERFACE,
	DROP_FORGED_SOURCE,
	DROP_MALFORMED,
	DROP_UNSUPPORTED,
	DROP_TOO_BIG,
	DROP_NO_ROUTE,
	DROP_UNKNOWN_DESTINATION,
	DROP_REWRITE_FAILED,
	COUNT_PROBED,
	DROP_UNKNOWN_SENDER,
	DROP_FOREIGN_VPC,
	DROP_TOO_BIG_FOR_PATH,
	DROP_NO_BACKEND,
	DROP_NO_PORT,
	COUNTERS,
};

#define MAP(name, map_type, key_type, value_type, size, flags) \
	struct {                                               \
		__uint(type, map_type);                        \
		__type(key, key_type);                         \
		__type(value, value_type);                     \
		__uint(max_entries, size);                     \
		__uint(map_flags, flags);                      \
		__uint(pinning, LIBBPF_PIN_BY_NAME);           \
	} name SEC(".maps")

// The pods on this node, by the index of the node's end of their veth, and that index by their address.
MAP(pods, BPF_MAP_TYPE_HASH, __u32, struct pod, 1 << 14, BPF_F_NO_PREALLOC);
MAP(interfaces, BPF_MAP_TYPE_HASH, struct vpc_address, __u32, 1 << 14, BPF_F_NO_PREALLOC);
MAP(bouncers, BPF_MAP_TYPE_LPM_TRIE, struct vpc_prefix, struct nodes, 1 << 18, BPF_F_NO_PREALLOC);
MAP(dividers, BPF_MAP_TYPE_HASH, __u32, struct nodes, 1 << 16, BPF_F_NO_PREALLOC);
// The node of each address in the subnets that this node is a bouncer of.
MAP(endpoints, BPF_MAP_TYPE_HASH, struct vpc_address, __be32, 1 << 20, BPF_F_NO_PREALLOC);
// The direct paths, learnt from the packets that arrive.
MAP(paths, BPF_MAP_TYPE_LRU_HASH, struct vpc_address, struct path, 1 << 16, 0);
MAP(counters, BPF_MAP_TYPE_PERCPU_ARRAY, enum counter, __u64, 64, 0);
MAP(tags, BPF_MAP_TYPE_HASH, __u32, struct tag, 1 << 16, BPF_F_NO_PREALLOC);
// All nodes, this one included. It is empty until the central operator has sent them.
MAP(peers, BPF_MAP_TYPE_HASH, __be32, struct peer, 1 << 16, BPF_F_NO_PREALLOC);
// The bouncers and dividers that have not answered the daemon's last echoes.
MAP(silent, BPF_MAP_TYPE_HASH, __be32, bool, 1 << 16, BPF_F_NO_PREALLOC);
// The number of each Service's ready backends, those backends by their slots, and the same as a set.
MAP(services, BPF_MAP_TYPE_HASH, struct service, __u32, 1 << 18, BPF_F_NO_PREALLOC);
MAP(backends, BPF_MAP_TYPE_HASH, struct backend_slot, struct backend, 1 << 20, BPF_F_NO_PREALLOC);
MAP(ready_backends, BPF_MAP_TYPE_HASH, struct ready_backend, bool, 1 << 20, BPF_F_NO_PREALLOC);
// The veth of the pod with each probe address, and the probe address of each connection that the kubelet has opened.
MAP(probed, BPF_MAP_TYPE_HASH, __be32, __u32, 1 << 14, BPF_F_NO_PREALLOC);
MAP(probe_flows, BPF_MAP_TYPE_LRU_HASH, struct flow_key, __be32, 1 << 15, 0);

// The connections through Services, in one table for each VNI. A connection takes two entries.
// Those that are established over TCP are in a second table too, where closed ones and UDP cannot push them out.
struct {
	__uint(type, BPF_MAP_TYPE_HASH_OF_MAPS);
	__type(key, __u32);
	__uint(max_entries, 1 << 14);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__uint(pinning, LIBBPF_PIN_BY_NAME);
	__array(values, struct {
		__uint(type, BPF_MAP_TYPE_LRU_HASH);
		__uint(key_size, sizeof(struct flow_key));
		__uint(value_size, sizeof(struct flow));
		__uint(max_entries, 1 << 16);
	});
} flows SEC(".maps"), established SEC(".maps");
