// ClusterIP Services. The client's node changes the Service's address to a backend's, and changes it back in the replies.
//
// The client's port changes too, to one below those that Linux gives to sockets. Otherwise a connection through a
// Service and a direct one to the same backend could have the same addresses and ports, and get each other's packets.
#pragma once

#define FIRST_PORT 1024
#define PORTS (32768 - FIRST_PORT)
#define PORT_ATTEMPTS 8
// After these times without a packet, a connection's port may go to another that needs it.
#define CLOSING_NS (10 * 1000000000ULL)
#define UDP_IDLE_NS (120 * 1000000000ULL)

enum translation { NOT_A_SERVICE, TRANSLATED, NO_BACKEND, NO_PORT, NOT_REWRITTEN };

static __always_inline struct flow_key flow_key(enum flow_kind kind, __u32 ifindex, __u8 protocol, __be32 peer, __be16 peer_port, __be16 own_port)
{
	return (struct flow_key){.ifindex = ifindex, .peer = peer, .peer_port = peer_port, .own_port = own_port, .protocol = protocol, .kind = kind};
}

// The two tables of one VPC.
struct tables {
	void *recent, *established;
};

static __always_inline bool find_tables(struct tables *tables, __u32 vni)
{
	tables->recent = bpf_map_lookup_elem(&flows, &vni);
	if (!tables->recent)
		return false;
	tables->established = bpf_map_lookup_elem(&established, &vni);
	return !!tables->established;
}

static __always_inline struct flow *find_flow(const struct tables *tables, const struct flow_key *key)
{
	struct flow *flow = bpf_map_lookup_elem(tables->recent, key);
	return flow ? flow : bpf_map_lookup_elem(tables->established, key);
}

// note_packet also keeps a TCP connection among the established ones from the backend's first answer to the first FIN or RST.
static __always_inline void note_packet(const struct tables *tables, const struct flow_key *key, struct flow *flow, const struct transport *transport)
{
	flow->seen_ns = bpf_ktime_get_coarse_ns();
	bool ends = transport->flags & (TCP_FIN | TCP_RST);
	if (!ends && !(transport->flags & TCP_SYN))
		return;
	flow->closing = ends;
	struct flow_key other_key = flow_key(key->kind == FLOW_IN ? FLOW_OUT : FLOW_IN, key->ifindex, key->protocol, flow->peer, flow->peer_port, flow->own_port);
	struct flow other = {.seen_ns = flow->seen_ns, .peer = key->peer, .peer_port = key->peer_port, .own_port = key->own_port};
	if (!ends) {
		bpf_map_update_elem(tables->established, key, flow, BPF_ANY);
		bpf_map_update_elem(tables->established, &other_key, &other, BPF_ANY);
	} else if (bpf_map_lookup_elem(tables->established, key)) {
		bpf_map_update_elem(tables->recent, key, flow, BPF_NOEXIST);
		bpf_map_update_elem(tables->recent, &other_key, &other, BPF_NOEXIST);
		bpf_map_delete_elem(tables->established, key);
		bpf_map_delete_elem(tables->established, &other_key);
	}
}

// note_fragments is for the first fragment. The others have no ports, and find their new peer by the packet's ID.
static __always_inline void note_fragments(void *table, enum flow_kind kind, const struct flow_key *key, const struct frame *frame, const struct flow *flow)
{
	if (!(frame->fragment & bpf_htons(IP_MORE_FRAGMENTS)))
		return;
	struct flow_key fragments = flow_key(kind, key->ifindex, key->protocol, key->peer, 0, frame->id);
	bpf_map_update_elem(table, &fragments, flow, BPF_ANY);
}

// take_port makes the entry for the replies, unless a living connection to the same backend has the port.
static __always_inline bool take_port(const struct tables *tables, const struct flow_key *out, const struct flow *to)
{
	struct flow_key in = flow_key(FLOW_IN, out->ifindex, out->protocol, to->peer, to->peer_port, to->own_port);
	struct flow *earlier = find_flow(tables, &in);
	if (earlier && (earlier->peer != out->peer || earlier->peer_port != out->peer_port || earlier->own_port != out->own_port)) {
		struct flow_key owner = flow_key(FLOW_OUT, out->ifindex, out->protocol, earlier->peer, earlier->peer_port, earlier->own_port);
		struct flow *owners = find_flow(tables, &owner);
		if (owners && owners->peer == to->peer && owners->peer_port == to->peer_port && owners->own_port == to->own_port) {
			__u64 idle = to->seen_ns - (owners->seen_ns > earlier->seen_ns ? owners->seen_ns : earlier->seen_ns);
			if (out->protocol == IPPROTO_UDP ? (__s64)idle < (__s64)UDP_IDLE_NS : !(owners->closing | earlier->closing) || (__s64)idle < (__s64)CLOSING_NS)
				return false;
			bpf_map_delete_elem(tables->recent, &owner);
		}
	}
	struct flow back = {.seen_ns = to->seen_ns, .peer = out->peer, .peer_port = out->peer_port, .own_port = out->own_port};
	return !bpf_map_update_elem(tables->recent, &in, &back, BPF_ANY);
}

// open_flow chooses by a hash, so a connection whose entry was evicted gets the same backend and port again while the backends are the same.
static __always_inline enum translation open_flow(const struct tables *tables, const struct service *service, const struct flow_key *out, __be32 client, struct flow *to)
{
	__u32 *count = bpf_map_lookup_elem(&services, service);
	if (!count)
		return NOT_A_SERVICE;
	__u32 backends_count = *count;
	if (!backends_count)
		return NO_BACKEND;
	struct backend_slot slot = {*service, ((bpf_ntohl(client) * 0x85ebca6b + bpf_ntohs(out->own_port)) * 0x9e3779b1 >> 12) % backends_count};
	struct backend *backend = bpf_map_lookup_elem(&backends, &slot);
	if (!backend)
		return NO_BACKEND;
	*to = (struct flow){.seen_ns = bpf_ktime_get_coarse_ns(), .peer = backend->address, .peer_port = backend->port};

	// The first attempt gives each port of the client another, so one Service's connections never get in each other's way.
	__u32 place = bpf_ntohs(out->own_port) + ((service->address ^ service->port) * 0x9e3779b1 >> 16);
	for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++, place = bpf_get_prandom_u32()) {
		to->own_port = bpf_htons(FIRST_PORT + place % PORTS);
		// The client may be a backend of the same kind, and listen on that port.
		if (to->own_port != to->peer_port && take_port(tables, out, to))
			return bpf_map_update_elem(tables->recent, out, to, BPF_ANY) ? NO_PORT : TRANSLATED;
	}
	return NO_PORT;
}

// keeps_backend is true for as long as a TCP connection lasts. UDP has no end, so it moves on when its backend is no longer ready.
static __always_inline bool keeps_backend(const struct service *service, const struct flow *flow, const struct transport *transport)
{
	struct ready_backend key = {*service, {.address = flow->peer, .port = flow->peer_port}};
	return service->protocol == IPPROTO_TCP ? !opens_connection(transport) : !!bpf_map_lookup_elem(&ready_backends, &key);
}

// to_backend is for a pod's packet to an address outside its VPC's subnets.
static __always_inline enum translation to_backend(struct __sk_buff *skb, __u32 vni, struct frame *frame)
{
	struct tables tables;
	if (!find_tables(&tables, vni) || !is_tcp_or_udp(frame))
		return NOT_A_SERVICE;
	struct transport transport = {};
	bool has_ports = read_transport(skb, frame, &transport);
	struct flow_key key = has_ports ? flow_key(FLOW_OUT, skb->ifindex, frame->protocol, frame->destination, transport.destination, transport.source) :
					  flow_key(FRAGMENTS_OUT, skb->ifindex, frame->protocol, frame->destination, 0, frame->id);
	struct flow to = {}, *known = find_flow(&tables, &key);
	if (!has_ports) {
		if (!known || !is_later_fragment(frame))
			return NOT_A_SERVICE;
		return set_destination(skb, frame, known->peer) ? TRANSLATED : NOT_REWRITTEN;
	}

	struct service service = {.vni = vni, .address = frame->destination, .port = transport.destination, .protocol = frame->protocol};
	if (known && keeps_backend(&service, known, &transport)) {
		to = *known;
		note_packet(&tables, &key, known, &transport);
	} else {
		enum translation opened = open_flow(&tables, &service, &key, frame->source, &to);
		if (opened != TRANSLATED)
			return opened;
	}
	note_fragments(tables.recent, FRAGMENTS_OUT, &key, frame, &to);
	return set_destination(skb, frame, to.peer) && set_ports(skb, frame, &transport, to.own_port, to.peer_port) ? TRANSLATED : NOT_REWRITTEN;
}

// error_from_backend changes the packet that an ICMP error quotes, since the client's socket knows only the Service.
static __always_inline enum translation error_from_backend(struct __sk_buff *skb, const struct tables *tables, __u32 ifindex, struct frame *frame)
{
	struct {
		struct icmp icmp;
		struct iphdr ip;
		__be16 source, destination;
	} error;
	if (frame->has_options || is_later_fragment(frame) || bpf_skb_load_bytes(skb, PORTS_AT, &error, sizeof(error)) ||
	    (error.icmp.type != ICMP_UNREACHABLE && error.icmp.type != ICMP_TIME_EXCEEDED) || error.ip.ihl != 5)
		return NOT_A_SERVICE;
	struct flow_key key = flow_key(FLOW_IN, ifindex, error.ip.protocol, error.ip.daddr, error.destination, error.source);
	struct flow *known = find_flow(tables, &key);
	if (!known)
		return NOT_A_SERVICE;
	const __u32 quote = PORTS_AT + sizeof(struct icmp);
	__be32 service = known->peer;
	__u32 ports = both_ports(known->own_port, known->peer_port);
	// The quoted address and the quoted checksum change by opposite amounts, so the error's own checksum follows only the ports.
	if (bpf_skb_store_bytes(skb, quote + 16, &service, sizeof(service), 0) || bpf_l3_csum_replace(skb, quote + 10, error.ip.daddr, service, sizeof(service)) ||
	    bpf_skb_store_bytes(skb, quote + sizeof(struct iphdr), &ports, sizeof(ports), 0) ||
	    bpf_l4_csum_replace(skb, PORTS_AT + 2, both_ports(error.source, error.destination), ports, sizeof(ports)))
		return NOT_REWRITTEN;
	return set_source(skb, frame, service) ? TRANSLATED : NOT_REWRITTEN;
}

// from_backend is for each packet that is about to reach a pod.
static __always_inline enum translation from_backend(struct __sk_buff *skb, __u32 vni, __u32 ifindex, struct frame *frame)
{
	struct tables tables;
	if (!find_tables(&tables, vni) || is_arp(frame))
		return NOT_A_SERVICE;
	if (frame->protocol == IPPROTO_ICMP)
		return error_from_backend(skb, &tables, ifindex, frame);
	struct transport transport = {};
	bool has_ports = read_transport(skb, frame, &transport);
	if (!has_ports && !is_later_fragment(frame))
		return NOT_A_SERVICE;
	struct flow_key fragments = flow_key(FRAGMENTS_IN, ifindex, frame->protocol, frame->source, 0, frame->id);
	struct flow_key key = has_ports ? flow_key(FLOW_IN, ifindex, frame->protocol, frame->source, transport.source, transport.destination) : fragments;
	struct flow *known = opens_connection(&transport) ? 0 : find_flow(&tables, &key);
	if (!known) {
		// A reply through a Service may have had the same ID earlier.
		if (has_ports && frame->fragment & bpf_htons(IP_MORE_FRAGMENTS))
			bpf_map_delete_elem(tables.recent, &fragments);
		return NOT_A_SERVICE;
	}
	struct flow to = *known;
	note_packet(&tables, &key, known, &transport);
	if (!has_ports)
		return set_source(skb, frame, to.peer) ? TRANSLATED : NOT_REWRITTEN;
	note_fragments(tables.recent, FRAGMENTS_IN, &key, frame, &to);
	return set_source(skb, frame, to.peer) && set_ports(skb, frame, &transport, to.peer_port, to.own_port) ? TRANSLATED : NOT_REWRITTEN;
}
