// Mizar's data plane. from_pod runs on the node's end of each pod's veth, and from_underlay on the node's uplink.

#include <stdbool.h>
#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/pkt_cls.h>
#include <linux/udp.h>
#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#include "maps.h"
#include "wire.h"

// Marks the packets that this node hands to its own from_underlay. A pod's marks do not cross its veth.
#define OWN_PACKET 0x6d697a61

static __always_inline void count(enum counter counter)
{
	__u64 *packets = bpf_map_lookup_elem(&counters, &counter);
	if (packets)
		(*packets)++;
}

static __always_inline int drop(enum counter reason)
{
	count(reason);
	return TC_ACT_SHOT;
}

static __always_inline bool in_subnet(const struct pod *pod, __be32 address)
{
	return !((pod->address ^ address) & pod->netmask);
}

// choose gives all packets between two addresses the same node, or 0 if there is none.
static __always_inline __be32 choose(const struct nodes *nodes, const struct frame *frame)
{
	if (!nodes || !nodes->count)
		return 0;
	__u32 hash = bpf_ntohl(frame->source ^ frame->destination) * 0x9e3779b1 >> 16;
	return nodes->addresses[hash % nodes->count & (MAX_NODES - 1)];
}

static __always_inline __be32 bouncer_for(__u32 vni, const struct frame *frame)
{
	struct vpc_prefix key = {64, {vni, frame->destination}};
	return choose(bpf_map_lookup_elem(&bouncers, &key), frame);
}

// direct_path returns 0 for a path that no packet has confirmed lately: its node may be gone, and cannot say so.
static __always_inline __be32 direct_path(__u32 vni, __be32 address)
{
	struct vpc_address key = {vni, address};
	struct path *path = bpf_map_lookup_elem(&paths, &key);
	return path && bpf_ktime_get_coarse_ns() < path->confirmed_ns + path_lifetime_ns ? path->node : 0;
}

static __always_inline void learn_path(__u32 vni, __be32 address, __be32 node)
{
	struct vpc_address key = {vni, address};
	struct path learnt = {}, *known = bpf_map_lookup_elem(&paths, &key);
	learnt.confirmed_ns = bpf_ktime_get_coarse_ns();
	learnt.node = node;
	if (known && known->node == node)
		known->confirmed_ns = learnt.confirmed_ns;
	else
		bpf_map_update_elem(&paths, &key, &learnt, BPF_ANY);
}

// local_pod asks both maps, so that an entry that is out of date cannot lead to another tenant's interface.
static __always_inline struct pod *local_pod(__u32 vni, __be32 address, __u32 *ifindex)
{
	struct vpc_address key = {vni, address};
	__u32 *found = bpf_map_lookup_elem(&interfaces, &key);
	if (!found)
		return 0;
	*ifindex = *found;
	struct pod *pod = bpf_map_lookup_elem(&pods, ifindex);
	return pod && pod->vni == vni && pod->address == address ? pod : 0;
}

static __always_inline int deliver(struct __sk_buff *skb, const struct frame *frame, __u32 ifindex)
{
	if (!write_ethernet(skb, 0, frame, 0) || bpf_skb_change_type(skb, PACKET_HOST))
		return drop(DROP_REWRITE_FAILED);
	count(COUNT_DELIVERED);
	// The kernel still takes an unwrapped ARP frame for IP. Passing through the veth makes it look again.
	return is_arp(frame) ? bpf_redirect(ifindex, 0) : bpf_redirect_peer(ifindex, 0);
}

static __always_inline int send(struct __sk_buff *skb, struct tunnel *tunnel, enum hop hop, __be32 node)
{
	tunnel->geneve.hop = hop;
	tunnel->ip.saddr = node_address;
	tunnel->ip.daddr = node;
	tunnel->ip.ttl = 64;
	if (!write_tunnel(skb, tunnel))
		return drop(DROP_REWRITE_FAILED);
	// A packet for this node cannot leave by the uplink. Nor can a wrapped ARP frame, until the kernel has looked at it again.
	if (node == node_address || skb->protocol != bpf_htons(ETH_P_IP)) {
		skb->mark = OWN_PACKET;
		return bpf_redirect(uplink_ifindex, BPF_F_INGRESS);
	}
	return bpf_redirect_neigh(uplink_ifindex, 0, 0, 0);
}

static __always_inline int wrap(struct __sk_buff *skb, const struct frame *frame, __u32 vni, enum hop hop, __be32 node, enum counter counter)
{
	if (!node)
		return drop(DROP_NO_ROUTE);
	__u32 length = skb->len + sizeof(struct tunnel);
	if (length > 0xffff || (!skb->gso_size && skb->len > ETH_HLEN + pod_mtu))
		return drop(DROP_TOO_BIG);
	struct tunnel tunnel = {
		.ip = {.version = 4, .ihl = 5, .tot_len = bpf_htons(length), .frag_off = bpf_htons(IP_DONT_FRAGMENT), .protocol = IPPROTO_UDP},
		// A source port for each flow lets the underlay spread them over its links and queues.
		.udp = {.source = bpf_htons(0xc000 | bpf_get_hash_recalc(skb)), .dest = bpf_htons(GENEVE_PORT), .len = bpf_htons(length - sizeof(struct iphdr))},
		.geneve = new_geneve(vni, node_address),
	};
	if (!make_room(skb, frame))
		return drop(DROP_REWRITE_FAILED);
	count(counter);
	return send(skb, &tunnel, hop, node);
}

// from_pod passes no frame to the node's own network stack, so a pod cannot reach the underlay.
SEC("tcx/ingress")
int from_pod(struct __sk_buff *skb)
{
	__u32 ifindex = skb->ifindex;
	struct pod *pod = bpf_map_lookup_elem(&pods, &ifindex);
	if (!pod)
		return drop(DROP_UNKNOWN_INTERFACE);
	// The kernel has taken the tag out of the frame, and would put it on the wrapped one.
	if (skb->vlan_present)
		return drop(DROP_UNSUPPORTED);

	struct frame frame = {};
	enum reading reading = read_frame(skb, 0, &frame);
	if (reading != FRAME_READ)
		return drop(reading == FRAME_MALFORMED ? DROP_MALFORMED : DROP_UNSUPPORTED);
	if (frame.source != pod->address || !is_mac_of(frame.ethernet.source, pod->address) ||
	    (is_arp(&frame) && !is_mac_of(frame.arp.sender_mac, pod->address)))
		return drop(DROP_FORGED_SOURCE);

	if (is_arp_request(&frame) && frame.destination == pod->gateway)
		return answer_arp(skb, 0, &frame) ? deliver(skb, &frame, ifindex) : drop(DROP_REWRITE_FAILED);
	__u32 vni = pod->vni;
	if (local_pod(vni, frame.destination, &ifindex))
		return deliver(skb, &frame, ifindex);
	if (!in_subnet(pod, frame.destination)) {
		if (is_arp(&frame) || !bouncer_for(vni, &frame))
			return drop(DROP_NO_ROUTE);
		return wrap(skb, &frame, vni, HOP_DIVIDER, choose(bpf_map_lookup_elem(&dividers, &vni), &frame), COUNT_SENT_TO_DIVIDER);
	}
	__be32 node = direct_path(vni, frame.destination);
	if (node)
		return wrap(skb, &frame, vni, HOP_DIRECT, node, COUNT_SENT_DIRECT);
	return wrap(skb, &frame, vni, HOP_BOUNCER, bouncer_for(vni, &frame), COUNT_SENT_TO_BOUNCER);
}

static __always_inline int pass_to_bouncer(struct __sk_buff *skb, struct tunnel *tunnel, __u32 vni, const struct frame *frame, enum counter counter)
{
	__be32 bouncer = bouncer_for(vni, frame);
	if (!bouncer)
		return drop(DROP_NO_ROUTE);
	count(counter);
	return send(skb, tunnel, HOP_BOUNCER, bouncer);
}

static __always_inline int bounce(struct __sk_buff *skb, struct tunnel *tunnel, __u32 vni, struct frame *frame)
{
	struct vpc_address key = {vni, frame->destination};
	__be32 *found = bpf_map_lookup_elem(&endpoints, &key);
	if (!found)
		return drop(DROP_UNKNOWN_DESTINATION);
	__be32 next = *found;
	// The reply names the target's node, which gives the asking node the direct path.
	if (is_arp_request(frame)) {
		next = tunnel->geneve.source_node;
		tunnel->geneve.source_node = *found;
		if (!answer_arp(skb, OVERHEAD, frame))
			return drop(DROP_REWRITE_FAILED);
	}
	count(COUNT_BOUNCED);
	return send(skb, tunnel, HOP_BOUNCED, next);
}

static __always_inline int receive(struct __sk_buff *skb, struct tunnel *tunnel, __u32 vni, const struct frame *frame)
{
	__u32 ifindex = 0;
	struct pod *pod = local_pod(vni, frame->destination, &ifindex);
	if (!pod && tunnel->geneve.hop == HOP_DIRECT) {
		count(COUNT_RETURNED);
		return send(skb, tunnel, HOP_RETURNED, tunnel->ip.saddr);
	}
	if (!pod)
		return drop(DROP_UNKNOWN_DESTINATION);
	// Between subnets there is no direct path: the divider stays on the way.
	if (in_subnet(pod, frame->source))
		learn_path(vni, frame->source, tunnel->geneve.source_node);
	return unwrap(skb) ? deliver(skb, frame, ifindex) : drop(DROP_REWRITE_FAILED);
}

// from_underlay leaves all but Geneve packets for this node to the next program, and to the network stack.
SEC("tcx/ingress")
int from_underlay(struct __sk_buff *skb)
{
	struct tunnel tunnel = {};
	if (skb->protocol != bpf_htons(ETH_P_IP) || skb->vlan_present ||
	    bpf_skb_load_bytes(skb, ETH_HLEN, &tunnel, sizeof(tunnel.ip) + sizeof(tunnel.udp)) || tunnel.ip.ihl != 5 ||
	    tunnel.ip.protocol != IPPROTO_UDP || tunnel.ip.frag_off & bpf_htons(IP_FRAGMENT_OFFSET) || tunnel.udp.dest != bpf_htons(GENEVE_PORT))
		return TC_ACT_UNSPEC;
	bool own = skb->mark == OWN_PACKET;
	if (own)
		skb->mark = 0;
	// A bridge floods, so packets for other nodes arrive here too.
	if (tunnel.ip.daddr != node_address)
		return own ? bpf_redirect_neigh(uplink_ifindex, 0, 0, 0) : TC_ACT_UNSPEC;

	struct frame frame = {};
	if (bpf_skb_load_bytes(skb, OVERHEAD - sizeof(tunnel.geneve), &tunnel.geneve, sizeof(tunnel.geneve)) ||
	    !is_well_formed(&tunnel) || read_frame(skb, OVERHEAD, &frame) != FRAME_READ)
		return drop(DROP_MALFORMED);
	__u32 vni = bpf_ntohl(tunnel.geneve.vni) >> 8;
	struct vpc_address destination = {vni, frame.destination};

	switch (tunnel.geneve.hop) {
	case HOP_DIRECT:
	case HOP_BOUNCED:
		return receive(skb, &tunnel, vni, &frame);
	case HOP_RETURNED:
		bpf_map_delete_elem(&paths, &destination);
		return pass_to_bouncer(skb, &tunnel, vni, &frame, COUNT_SENT_TO_BOUNCER);
	case HOP_DIVIDER:
		return pass_to_bouncer(skb, &tunnel, vni, &frame, COUNT_DIVIDED);
	case HOP_BOUNCER:
		return bounce(skb, &tunnel, vni, &frame);
	default:
		return drop(DROP_MALFORMED);
	}
}
