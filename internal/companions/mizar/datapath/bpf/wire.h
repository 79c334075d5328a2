// The headers on the wire, and how to read and write them.
#pragma once

#define GENEVE_PORT 6081
// From the range that RFC 8926 sets aside for experiments.
#define OPTION_CLASS 0xff4d
#define IP_DONT_FRAGMENT 0x4000
#define IP_MORE_FRAGMENTS 0x2000
#define IP_FRAGMENT_OFFSET 0x1fff
#define ARP_ETHERNET 1
#define ARP_REQUEST 1
#define ARP_REPLY 2

// What a packet asks of the node that receives it. No hop leads to an earlier one, so no packet can circle.
enum hop {
	HOP_DIRECT = 1, // Deliver it, or return it if the pod is not here.
	HOP_RETURNED,   // Forget the direct path, and pass it to a bouncer.
	HOP_DIVIDER,    // Pass it to a bouncer of the destination's subnet.
	HOP_BOUNCER,    // Pass it to the destination's node, or answer its ARP request.
	HOP_BOUNCED,    // Deliver it.
	HOP_ECHO,       // Send it back to the daemon's own port. It has no frame.
};

// A Geneve header with our one option.
struct geneve {
	__u8 version_and_length;
	__u8 flags;
	__be16 protocol;
	__be32 vni; // In the upper 24 bits.
	__be16 option_class;
	__u8 hop; // The option's type.
	__u8 option_length;
	__be32 source_node; // The node of the inner source address.
};

struct tunnel {
	struct iphdr ip;
	struct udphdr udp;
	struct geneve geneve;
};

// Wrapping adds this much to a frame, so the inner frame also starts here.
#define OVERHEAD (ETH_HLEN + sizeof(struct tunnel))

struct mac {
	__be16 prefix;
	__be32 address;
} __attribute__((packed));

struct ethernet {
	struct mac destination, source;
	__be16 protocol;
} __attribute__((packed));

struct arp {
	__be16 hardware, protocol;
	__u8 hardware_length, protocol_length;
	__be16 operation;
	struct mac sender_mac;
	__be32 sender;
	struct mac target_mac;
	__be32 target;
} __attribute__((packed));

// What we know of a pod's frame. The addresses are those of the IP header, or ARP's sender and target.
struct frame {
	__be32 source, destination;
	struct ethernet ethernet;
	struct arp arp;
	// These are of the IP header.
	__be16 id, fragment;
	__u8 protocol;
	bool has_options;
};

// A MAC follows from the address, so the ARP entries of other pods stay right when an address is reused.
static __always_inline struct mac mac_of(__be32 address)
{
	return (struct mac){.prefix = bpf_htons(0x026d), .address = address};
}

static __always_inline bool is_mac_of(struct mac mac, __be32 address)
{
	return mac.prefix == mac_of(address).prefix && mac.address == address;
}

static __always_inline bool is_arp(const struct frame *frame)
{
	return frame->ethernet.protocol == bpf_htons(ETH_P_ARP);
}

static __always_inline bool is_arp_request(const struct frame *frame)
{
	return is_arp(frame) && frame->arp.operation == bpf_htons(ARP_REQUEST);
}

static __always_inline bool read_arp(struct __sk_buff *skb, __u32 offset, struct frame *frame)
{
	struct arp *arp = &frame->arp;
	if (bpf_skb_load_bytes(skb, offset, arp, sizeof(*arp)))
		return false;
	frame->source = arp->sender;
	frame->destination = arp->target;
	return arp->hardware == bpf_htons(ARP_ETHERNET) && arp->protocol == bpf_htons(ETH_P_IP) &&
	       arp->hardware_length == ETH_ALEN && arp->protocol_length == sizeof(__be32) &&
	       (arp->operation == bpf_htons(ARP_REQUEST) || arp->operation == bpf_htons(ARP_REPLY));
}

static __always_inline bool read_ip(struct __sk_buff *skb, __u32 offset, struct frame *frame)
{
	struct iphdr ip;
	if (bpf_skb_load_bytes(skb, offset, &ip, sizeof(ip)))
		return false;
	frame->source = ip.saddr;
	frame->destination = ip.daddr;
	frame->id = ip.id;
	frame->fragment = ip.frag_off;
	frame->protocol = ip.protocol;
	frame->has_options = ip.ihl != 5;
	__u32 length = bpf_ntohs(ip.tot_len);
	return ip.version == 4 && ip.ihl >= 5 && length >= ip.ihl * 4 && offset + length <= skb->len;
}

enum reading { FRAME_READ, FRAME_MALFORMED, FRAME_UNSUPPORTED };

static __always_inline enum reading read_frame(struct __sk_buff *skb, __u32 offset, struct frame *frame)
{
	if (bpf_skb_load_bytes(skb, offset, &frame->ethernet, ETH_HLEN))
		return FRAME_MALFORMED;
	if (is_arp(frame))
		return read_arp(skb, offset + ETH_HLEN, frame) ? FRAME_READ : FRAME_MALFORMED;
	if (frame->ethernet.protocol == bpf_htons(ETH_P_IP))
		return read_ip(skb, offset + ETH_HLEN, frame) ? FRAME_READ : FRAME_MALFORMED;
	return FRAME_UNSUPPORTED;
}

// write_ethernet addresses the frame to the destination itself, also where the pod had addressed its gateway.
static __always_inline bool write_ethernet(struct __sk_buff *skb, __u32 offset, const struct frame *frame, __u64 flags)
{
	struct ethernet ethernet = {mac_of(frame->destination), mac_of(frame->source), frame->ethernet.protocol};
	return !bpf_skb_store_bytes(skb, offset, &ethernet, ETH_HLEN, flags);
}

// Between nodes, the inner MACs carry the VPC's tag. They are free for that, since the last node makes them anew from the addresses.
#define TAG_PREFIX bpf_htons(0x0274)

static __always_inline bool write_tag(struct __sk_buff *skb, const struct tag *tag)
{
	struct mac macs[] = {{TAG_PREFIX, tag->high}, {TAG_PREFIX, tag->low}};
	return !bpf_skb_store_bytes(skb, OVERHEAD, macs, sizeof(macs), BPF_F_RECOMPUTE_CSUM);
}

static __always_inline bool is_tagged(const struct ethernet *ethernet)
{
	return ethernet->destination.prefix == TAG_PREFIX;
}

static __always_inline bool has_tag(const struct ethernet *ethernet, const struct tag *tag)
{
	return is_tagged(ethernet) && ethernet->destination.address == tag->high && ethernet->source.address == tag->low;
}

// answer_arp turns the request at the offset into its reply.
static __always_inline bool answer_arp(struct __sk_buff *skb, __u32 offset, struct frame *frame)
{
	struct arp *arp = &frame->arp;
	frame->source = arp->target;
	frame->destination = arp->sender;
	arp->operation = bpf_htons(ARP_REPLY);
	arp->sender = frame->source;
	arp->sender_mac = mac_of(frame->source);
	arp->target = frame->destination;
	arp->target_mac = mac_of(frame->destination);
	return write_ethernet(skb, offset, frame, 0) && !bpf_skb_store_bytes(skb, offset + ETH_HLEN, arp, sizeof(*arp), 0);
}

static __always_inline struct geneve new_geneve(__u32 vni, __be32 source_node)
{
	return (struct geneve){
		.version_and_length = 2,
		.protocol = bpf_htons(ETH_P_TEB),
		.vni = bpf_htonl(vni << 8),
		.option_class = bpf_htons(OPTION_CLASS),
		.option_length = 1,
		.source_node = source_node,
	};
}

static __always_inline bool is_well_formed(const struct tunnel *tunnel)
{
	const struct geneve *got = &tunnel->geneve, want = new_geneve(0, 0);
	return !(tunnel->ip.frag_off & bpf_htons(IP_MORE_FRAGMENTS)) && got->version_and_length == want.version_and_length &&
	       got->protocol == want.protocol && got->option_class == want.option_class && got->option_length == want.option_length;
}

static __always_inline __u32 vni_of(const struct tunnel *tunnel)
{
	return bpf_ntohl(tunnel->geneve.vni) >> 8;
}

static __always_inline __sum16 fold(__u32 sum)
{
	sum = (sum & 0xffff) + (sum >> 16);
	return ~(sum + (sum >> 16));
}

static __always_inline bool write_tunnel(struct __sk_buff *skb, struct tunnel *tunnel)
{
	tunnel->udp.check = 0;
	tunnel->ip.check = 0;
	tunnel->ip.check = fold(bpf_csum_diff(0, 0, (__be32 *)&tunnel->ip, sizeof(tunnel->ip), 0));
	return !bpf_skb_store_bytes(skb, ETH_HLEN, tunnel, sizeof(*tunnel), BPF_F_RECOMPUTE_CSUM);
}

// make_room moves the frame behind an outer Ethernet header, and leaves a gap for the tunnel's headers.
static __always_inline bool make_room(struct __sk_buff *skb, const struct frame *frame)
{
	// With these flags the kernel knows of the tunnel, so pods keep their checksum and segmentation offloads.
	const __u64 flags = BPF_F_ADJ_ROOM_FIXED_GSO | BPF_F_ADJ_ROOM_ENCAP_L3_IPV4 | BPF_F_ADJ_ROOM_ENCAP_L4_UDP |
			    BPF_F_ADJ_ROOM_ENCAP_L2_ETH | BPF_F_ADJ_ROOM_ENCAP_L2(ETH_HLEN);
	// bpf_skb_adjust_room takes IP packets only.
	if (is_arp(frame) ? bpf_skb_change_head(skb, OVERHEAD, 0) : bpf_skb_adjust_room(skb, OVERHEAD, BPF_ADJ_ROOM_MAC, flags))
		return false;
	struct ethernet outer = {.protocol = bpf_htons(ETH_P_IP)};
	return !bpf_skb_store_bytes(skb, 0, &outer, ETH_HLEN, 0) && write_ethernet(skb, OVERHEAD, frame, BPF_F_RECOMPUTE_CSUM);
}

// unwrap leaves the outer Ethernet header in place of the inner one.
static __always_inline bool unwrap(struct __sk_buff *skb)
{
	return !bpf_skb_adjust_room(skb, -(__s32)OVERHEAD, BPF_ADJ_ROOM_MAC, BPF_F_ADJ_ROOM_FIXED_GSO);
}
