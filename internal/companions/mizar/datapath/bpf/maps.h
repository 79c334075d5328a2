// What the daemon tells the programs, and what they learn and count. The maps are pinned and outlive the daemon,
// so a map whose layout changes needs a new name.
#pragma once

// The daemon sets these when it loads the programs.
const volatile __be32 node_address;
const volatile __u32 uplink_ifindex;
const volatile __u32 pod_mtu;
const volatile __u64 path_lifetime_ns;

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
