// The ICMP errors with which we tell a pod that its packet cannot arrive.
#pragma once

#define ICMP_UNREACHABLE 3
#define ICMP_TIME_EXCEEDED 11
#define ICMP_PORT_UNREACHABLE 3
#define ICMP_FRAGMENTATION_NEEDED 4

struct icmp {
	__u8 type, code;
	__sum16 checksum;
	__be16 unused, mtu;
};

// An error quotes the packet's IP header and the 8 bytes after it, or a whole TCP header.
#define SHORT_QUOTE (sizeof(struct iphdr) + 8)
#define LONG_QUOTE (sizeof(struct iphdr) + 20)
#define ERROR_HEADERS (sizeof(struct iphdr) + sizeof(struct icmp))

// write_error puts the headers before a quote that is in its place already, and turns the frame into that of the error.
static __always_inline bool write_error(struct __sk_buff *skb, __u32 offset, struct frame *frame, __u8 code, __u16 mtu, const __u32 quoted)
{
	__be32 quote[LONG_QUOTE / 4], sender = frame->source;
	if (bpf_skb_load_bytes(skb, offset + ETH_HLEN + ERROR_HEADERS, quote, quoted))
		return false;
	frame->source = frame->destination;
	frame->destination = sender;
	frame->protocol = IPPROTO_ICMP;
	struct {
		struct iphdr ip;
		struct icmp icmp;
	} headers = {
		.ip = {.version = 4, .ihl = 5, .tot_len = bpf_htons(ERROR_HEADERS + quoted), .ttl = 64, .protocol = IPPROTO_ICMP},
		.icmp = {.type = ICMP_UNREACHABLE, .code = code, .mtu = bpf_htons(mtu)},
	};
	headers.ip.saddr = frame->source;
	headers.ip.daddr = frame->destination;
	headers.ip.check = fold(bpf_csum_diff(0, 0, (__be32 *)&headers.ip, sizeof(headers.ip), 0));
	headers.icmp.checksum = fold(bpf_csum_diff(0, 0, quote, quoted, bpf_csum_diff(0, 0, (__be32 *)&headers.icmp, sizeof(headers.icmp), 0)));
	return write_ethernet(skb, offset, frame, BPF_F_RECOMPUTE_CSUM) && !bpf_skb_store_bytes(skb, offset + ETH_HLEN, &headers, sizeof(headers), BPF_F_RECOMPUTE_CSUM);
}

// refuse turns a pod's packet into the answer of a closed port. The quote reaches past the checksum, which the kernel may have yet to fill in.
static __always_inline bool refuse(struct __sk_buff *skb, struct frame *frame)
{
	if (skb->gso_size || bpf_skb_adjust_room(skb, ERROR_HEADERS, BPF_ADJ_ROOM_MAC, 0))
		return false;
	if (frame->protocol == IPPROTO_TCP)
		return write_error(skb, 0, frame, ICMP_PORT_UNREACHABLE, 0, LONG_QUOTE);
	return write_error(skb, 0, frame, ICMP_PORT_UNREACHABLE, 0, SHORT_QUOTE);
}
