// Mizar's data plane. from_pod runs on the node's end of each pod's veth, from_underlay on the node's uplink,
// and from_prober on the veth through which the kubelet's probes leave the node's network stack.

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
#include "icmp.h"
#include "rewrite.h"
#include "services.h"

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

// choose gives all packets between two addresses the same node, or 0 if there is none. It passes over the silent ones, unless all are.
static __always_inline __be32 choose(const struct nodes *nodes, const struct frame *frame)
{
	__u32 count = nodes ? nodes->count : 0;
	if (!count)
		return 0;
	__u32 hash = bpf_ntohl(frame->source ^ frame->destination) * 0x9e3779b1 >> 16;
	for (__u32 i = 0; i < MAX_NODES && i < count; i++) {
		__be32 node = nodes->addresses[(hash + i) % count & (MAX_NODES - 1)];
		if (!bpf_map_lookup_elem(&silent, &node))
			return node;
	}
	return nodes->addresses[hash % count & (MAX_NODES - 1)];
}

// bouncers_of is 0 for an address that is in no subnet of the VPC.
static __always_inline struct nodes *bouncers_of(__u32 vni, __be32 address)
{
	struct vpc_prefix key = {64, {vni, address}};
	return bpf_map_lookup_elem(&bouncers, &key);
}

static __always_inline __be32 bouncer_for(__u32 vni, const struct frame *frame)
{
	return choose(bouncers_of(vni, frame->destination), frame);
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

// deliver_reply is deliver for a packet that may answer one which the pod has sent to a Service.
static __always_inline int deliver_reply(struct __sk_buff *skb, struct frame *frame, __u32 vni, __u32 ifindex)
{
	return from_backend(skb, vni, ifindex, frame) == NOT_REWRITTEN ? drop(DROP_REWRITE_FAILED) : deliver(skb, frame, ifindex);
}

static __always_inline int send(struct __sk_buff *skb, struct tunnel *tunnel, enum hop hop, __be32 node)
{
	tunnel->geneve.hop = hop;
	tunnel->ip.saddr = node_address;
	tunnel->ip.daddr = node;
	tunnel->ip.ttl = 64;
	__u32 vni = vni_of(tunnel);
	struct tag *tag = bpf_map_lookup_elem(&tags, &vni);
	if (!write_tunnel(skb, tunnel) || (tag && !write_tag(skb, tag)))
		return drop(DROP_REWRITE_FAILED);
	// A packet for this node cannot leave by the uplink. Nor can a wrapped ARP frame, until the kernel has looked at it again.
	if (node == node_address || skb->protocol != bpf_htons(ETH_P_IP)) {
		skb->mark = OWN_PACKET;
		return bpf_redirect(uplink_ifindex, BPF_F_INGRESS);
	}
	return bpf_redirect_neigh(uplink_ifindex, 0, 0, 0);
}

static __always_inline void new_tunnel(struct __sk_buff *skb, struct tunnel *tunnel, __u32 length, __u32 vni, __be32 source_node)
{
	*tunnel = (struct tunnel){
		.ip = {.version = 4, .ihl = 5, .tot_len = bpf_htons(length), .frag_off = bpf_htons(IP_DONT_FRAGMENT), .protocol = IPPROTO_UDP},
		// A source port for each flow lets the underlay spread them over its links and queues.
		.udp = {.source = bpf_htons(0xc000 | bpf_get_hash_recalc(skb)), .dest = bpf_htons(GENEVE_PORT), .len = bpf_htons(length - sizeof(struct iphdr))},
		.geneve = new_geneve(vni, source_node),
	};
}

static __always_inline int wrap(struct __sk_buff *skb, const struct frame *frame, __u32 vni, enum hop hop, __be32 node, enum counter counter)
{
	if (!node)
		return drop(DROP_NO_ROUTE);
	__u32 length = skb->len + sizeof(struct tunnel);
	if (length > 0xffff || (!skb->gso_size && skb->len > ETH_HLEN + pod_mtu))
		return drop(DROP_TOO_BIG);
	struct tunnel tunnel;
	new_tunnel(skb, &tunnel, length, vni, node_address);
	if (!make_room(skb, frame))
		return drop(DROP_REWRITE_FAILED);
	count(counter);
	return send(skb, &tunnel, hop, node);
}

// from_prober takes a connection from the node to a pod's probe address. To the pod, it comes from its gateway.
SEC("tcx/ingress")
int from_prober(struct __sk_buff *skb)
{
	struct frame frame = {};
	struct transport transport = {};
	// A node that forwards would pass on what others send to these addresses.
	if (read_frame(skb, 0, &frame) != FRAME_READ || frame.protocol != IPPROTO_TCP || !read_transport(skb, &frame, &transport) || frame.source != prober_address)
		return TC_ACT_SHOT;
	__be32 address = frame.destination;
	__u32 *found = bpf_map_lookup_elem(&probed, &address), ifindex = found ? *found : 0;
	struct pod *pod = bpf_map_lookup_elem(&pods, &ifindex);
	if (!pod)
		return drop(DROP_UNKNOWN_DESTINATION);
	struct flow_key replies = flow_key(FLOW_OUT, ifindex, IPPROTO_TCP, pod->gateway, transport.source, transport.destination);
	if (opens_connection(&transport)) {
		count(COUNT_PROBED);
		bpf_map_update_elem(&probe_flows, &replies, &address, BPF_ANY);
	}
	return set_source(skb, &frame, pod->gateway) && set_destination(skb, &frame, pod->address) ? deliver(skb, &frame, ifindex) : drop(DROP_REWRITE_FAILED);
}

// to_gateway takes the two kinds of replies that a pod sends there: to a probe, and to itself through a Service.
static __always_inline int to_gateway(struct __sk_buff *skb, const struct pod *pod, struct frame *frame)
{
	struct transport transport = {};
	if (read_transport(skb, frame, &transport) && !opens_connection(&transport)) {
		struct flow_key key = flow_key(FLOW_OUT, skb->ifindex, frame->protocol, pod->gateway, transport.destination, transport.source);
		__be32 *probe_address = bpf_map_lookup_elem(&probe_flows, &key);
		if (probe_address) {
			if (!set_source(skb, frame, *probe_address) || !set_destination(skb, frame, prober_address) || !write_ethernet(skb, 0, frame, 0))
				return drop(DROP_REWRITE_FAILED);
			return bpf_redirect(prober_ifindex, BPF_F_INGRESS);
		}
	}
	if (from_backend(skb, pod->vni, skb->ifindex, frame) != TRANSLATED)
		return drop(DROP_NO_ROUTE);
	return set_destination(skb, frame, pod->address) ? deliver(skb, frame, skb->ifindex) : drop(DROP_REWRITE_FAILED);
}

// to_service returns TC_ACT_UNSPEC if the packet is now one for a backend, and has to go there.
static __always_inline int to_service(struct __sk_buff *skb, const struct pod *pod, struct frame *frame)
{
	switch (to_backend(skb, pod->vni, frame)) {
	case TRANSLATED:
		if (frame->destination != pod->address)
			return TC_ACT_UNSPEC;
		// The pod is its own backend. It would take a packet with its own address as the source for a forged one.
		return set_source(skb, frame, pod->gateway) ? deliver(skb, frame, skb->ifindex) : drop(DROP_REWRITE_FAILED);
	case NO_BACKEND:
		count(DROP_NO_BACKEND);
		return refuse(skb, frame) ? deliver(skb, frame, skb->ifindex) : TC_ACT_SHOT;
	case NO_PORT:
		return drop(DROP_NO_PORT);
	case NOT_A_SERVICE:
		return drop(DROP_NO_ROUTE);
	default:
		return drop(DROP_REWRITE_FAILED);
	}
}

// from_pod passes only the replies to probes to the node's own network stack, so a pod cannot reach the underlay.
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
	if (!is_arp(&frame) && frame.destination == pod->gateway)
		return to_gateway(skb, pod, &frame);
	__u32 vni = pod->vni;
	if (!in_subnet(pod, frame.destination) && !bouncers_of(vni, frame.destination)) {
		int verdict = to_service(skb, pod, &frame);
		if (verdict != TC_ACT_UNSPEC)
			return verdict;
	}
	if (local_pod(vni, frame.destination, &ifindex))
		return deliver_reply(skb, &frame, vni, ifindex);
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

static __always_inline int receive(struct __sk_buff *skb, struct tunnel *tunnel, __u32 vni, struct frame *frame)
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
	if (in_subnet(pod, frame->source) && tunnel->geneve.source_node)
		learn_path(vni, frame->source, tunnel->geneve.source_node);
	return unwrap(skb) ? deliver_reply(skb, frame, vni, ifindex) : drop(DROP_REWRITE_FAILED);
}

enum sender { SENDER_UNKNOWN, SENDER_UNTAGGED, SENDER_TAGS };

// sender_at takes anybody for a node of the release before tags, for as long as this node has never been told its peers.
static __always_inline enum sender sender_at(__be32 address)
{
	struct peer *peer = bpf_map_lookup_elem(&peers, &address);
	if (peer)
		return peer->untagged ? SENDER_UNTAGGED : SENDER_TAGS;
	__be32 own = node_address;
	return bpf_map_lookup_elem(&peers, &own) ? SENDER_UNKNOWN : SENDER_UNTAGGED;
}

// is_of_vpc tells whether a frame is from the VPC that has the VNI here.
static __always_inline bool is_of_vpc(const struct ethernet *ethernet, __u32 vni, enum sender sender)
{
	struct tag *tag = bpf_map_lookup_elem(&tags, &vni);
	return !tag || has_tag(ethernet, tag) || (!is_tagged(ethernet) && sender == SENDER_UNTAGGED);
}

// pass_on_too_big turns a router's complaint about one of our packets into one for the pod that has sent the frame. That
// pod may be on another node. The complaint quotes the pod's IP header just where our wrapped error has to quote it.
static __always_inline int pass_on_too_big(struct __sk_buff *skb)
{
	const __u32 quote = ETH_HLEN + ERROR_HEADERS, length = OVERHEAD + ETH_HLEN + ERROR_HEADERS + SHORT_QUOTE;
	struct icmp icmp;
	struct tunnel tunnel;
	if (bpf_skb_load_bytes(skb, quote - sizeof(icmp), &icmp, sizeof(icmp)) || icmp.type != ICMP_UNREACHABLE || icmp.code != ICMP_FRAGMENTATION_NEEDED ||
	    bpf_skb_load_bytes(skb, quote, &tunnel, sizeof(tunnel.ip) + sizeof(tunnel.udp)) || tunnel.ip.ihl != 5 || tunnel.ip.protocol != IPPROTO_UDP ||
	    tunnel.ip.saddr != node_address || tunnel.udp.dest != bpf_htons(GENEVE_PORT))
		return TC_ACT_UNSPEC;
	count(DROP_TOO_BIG_FOR_PATH);

	struct frame frame = {};
	__u32 mtu = bpf_ntohs(icmp.mtu);
	if (mtu <= OVERHEAD || skb->len < length || bpf_skb_load_bytes(skb, quote, &tunnel, sizeof(tunnel)) || !is_well_formed(&tunnel) ||
	    bpf_skb_load_bytes(skb, quote + sizeof(tunnel), &frame.ethernet, ETH_HLEN) || frame.ethernet.protocol != bpf_htons(ETH_P_IP) ||
	    bpf_skb_load_bytes(skb, quote + sizeof(tunnel) + SOURCE_AT, &frame.source, 2 * sizeof(__be32)))
		return TC_ACT_UNSPEC;
	// Anybody can send us a complaint, but only one who has seen the packet knows its tag.
	__be32 origin = tunnel.geneve.source_node;
	__u32 vni = vni_of(&tunnel);
	if (sender_at(origin) == SENDER_UNKNOWN || !is_of_vpc(&frame.ethernet, vni, SENDER_TAGS))
		return TC_ACT_UNSPEC;
	if (bpf_skb_change_tail(skb, length, 0) || !write_error(skb, OVERHEAD, &frame, ICMP_FRAGMENTATION_NEEDED, mtu - OVERHEAD, SHORT_QUOTE))
		return drop(DROP_REWRITE_FAILED);
	// Without a source node, the error teaches no direct path.
	new_tunnel(skb, &tunnel, length - ETH_HLEN, vni, 0);
	return send(skb, &tunnel, HOP_BOUNCED, origin);
}

static __always_inline int answer_echo(struct __sk_buff *skb, struct tunnel *tunnel)
{
	// Two nodes would send such a one back and forth for ever.
	if (tunnel->udp.source == bpf_htons(GENEVE_PORT))
		return drop(DROP_MALFORMED);
	tunnel->udp.dest = tunnel->udp.source;
	tunnel->udp.source = bpf_htons(GENEVE_PORT);
	return send(skb, tunnel, HOP_ECHO, tunnel->ip.saddr);
}

// from_underlay leaves all but Geneve packets for this node, and routers' complaints about those from it, to the next program and to the network stack.
SEC("tcx/ingress")
int from_underlay(struct __sk_buff *skb)
{
	struct tunnel tunnel = {};
	if (skb->protocol != bpf_htons(ETH_P_IP) || skb->vlan_present || bpf_skb_load_bytes(skb, ETH_HLEN, &tunnel, sizeof(tunnel.ip) + sizeof(tunnel.udp)) ||
	    tunnel.ip.ihl != 5 || tunnel.ip.frag_off & bpf_htons(IP_FRAGMENT_OFFSET))
		return TC_ACT_UNSPEC;
	if (tunnel.ip.protocol == IPPROTO_ICMP && tunnel.ip.daddr == node_address)
		return pass_on_too_big(skb);
	if (tunnel.ip.protocol != IPPROTO_UDP || tunnel.udp.dest != bpf_htons(GENEVE_PORT))
		return TC_ACT_UNSPEC;
	bool own = skb->mark == OWN_PACKET;
	if (own)
		skb->mark = 0;
	// A bridge floods, so packets for other nodes arrive here too.
	if (tunnel.ip.daddr != node_address)
		return own ? bpf_redirect_neigh(uplink_ifindex, 0, 0, 0) : TC_ACT_UNSPEC;

	// We run before the node's firewall, which therefore cannot protect the port.
	enum sender sender = sender_at(tunnel.ip.saddr);
	if (sender == SENDER_UNKNOWN)
		return drop(DROP_UNKNOWN_SENDER);
	if (bpf_skb_load_bytes(skb, OVERHEAD - sizeof(tunnel.geneve), &tunnel.geneve, sizeof(tunnel.geneve)) || !is_well_formed(&tunnel))
		return drop(DROP_MALFORMED);
	if (tunnel.geneve.hop == HOP_ECHO)
		return answer_echo(skb, &tunnel);
	struct frame frame = {};
	if (read_frame(skb, OVERHEAD, &frame) != FRAME_READ)
		return drop(DROP_MALFORMED);
	__u32 vni = vni_of(&tunnel);
	if (!is_of_vpc(&frame.ethernet, vni, sender))
		return drop(DROP_FOREIGN_VPC);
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
