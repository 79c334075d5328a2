// Reading and changing the addresses and ports of a TCP or UDP packet that is not wrapped.
#pragma once

#define SOURCE_AT (ETH_HLEN + 12)
#define DESTINATION_AT (ETH_HLEN + 16)
#define IP_CHECKSUM_AT (ETH_HLEN + 10)
#define PORTS_AT (ETH_HLEN + sizeof(struct iphdr))
#define TCP_FLAGS_AT (PORTS_AT + 13)

#define TCP_FIN 0x01
#define TCP_SYN 0x02
#define TCP_RST 0x04
#define TCP_ACK 0x10

struct transport {
	__be16 source, destination;
	// They are 0 for UDP.
	__u8 flags;
};

static __always_inline bool is_tcp_or_udp(const struct frame *frame)
{
	return !is_arp(frame) && !frame->has_options && (frame->protocol == IPPROTO_TCP || frame->protocol == IPPROTO_UDP);
}

// A fragment after the first has no ports.
static __always_inline bool is_later_fragment(const struct frame *frame)
{
	return frame->fragment & bpf_htons(IP_FRAGMENT_OFFSET);
}

static __always_inline bool opens_connection(const struct transport *transport)
{
	return (transport->flags & (TCP_SYN | TCP_ACK)) == TCP_SYN;
}

static __always_inline bool read_transport(struct __sk_buff *skb, const struct frame *frame, struct transport *transport)
{
	return is_tcp_or_udp(frame) && !is_later_fragment(frame) && !bpf_skb_load_bytes(skb, PORTS_AT, transport, 2 * sizeof(__be16)) &&
	       (frame->protocol != IPPROTO_TCP || !bpf_skb_load_bytes(skb, TCP_FLAGS_AT, &transport->flags, 1));
}

// update_checksum leaves a UDP datagram without a checksum so.
static __always_inline bool update_checksum(struct __sk_buff *skb, const struct frame *frame, __u32 from, __u32 to, __u64 flags)
{
	if (frame->protocol == IPPROTO_TCP)
		return !bpf_l4_csum_replace(skb, PORTS_AT + 16, from, to, flags);
	return !bpf_l4_csum_replace(skb, PORTS_AT + 6, from, to, flags | BPF_F_MARK_MANGLED_0);
}

static __always_inline bool set_address(struct __sk_buff *skb, struct frame *frame, bool source, __be32 to)
{
	__be32 from = source ? frame->source : frame->destination;
	if (source)
		frame->source = to;
	else
		frame->destination = to;
	if (bpf_skb_store_bytes(skb, source ? SOURCE_AT : DESTINATION_AT, &to, sizeof(to), 0) || bpf_l3_csum_replace(skb, IP_CHECKSUM_AT, from, to, sizeof(to)))
		return false;
	return frame->protocol == IPPROTO_ICMP || is_later_fragment(frame) || update_checksum(skb, frame, from, to, BPF_F_PSEUDO_HDR | sizeof(to));
}

static __always_inline bool set_source(struct __sk_buff *skb, struct frame *frame, __be32 to)
{
	return set_address(skb, frame, true, to);
}

static __always_inline bool set_destination(struct __sk_buff *skb, struct frame *frame, __be32 to)
{
	return set_address(skb, frame, false, to);
}

// both_ports is the two as they stand in a packet.
static __always_inline __u32 both_ports(__be16 source, __be16 destination)
{
	return bpf_htonl((__u32)bpf_ntohs(source) << 16 | bpf_ntohs(destination));
}

static __always_inline bool set_ports(struct __sk_buff *skb, const struct frame *frame, const struct transport *from, __be16 source, __be16 destination)
{
	__u32 ports = both_ports(source, destination);
	return !bpf_skb_store_bytes(skb, PORTS_AT, &ports, sizeof(ports), 0) && update_checksum(skb, frame, both_ports(from->source, from->destination), ports, sizeof(ports));
}
