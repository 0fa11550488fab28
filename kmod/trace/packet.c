// SPDX-License-Identifier: GPL-2.0-only
/* A packet may be dropped for being malformed, and at any stage, so nothing in it is trusted. */
#include <linux/ip.h>
#include <linux/netdevice.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>
#include <net/ip.h>
#include <net/ipv6.h>

#include "trace/packet.h"

static_assert(sizeof(struct kmag_packet) % sizeof(u64) == 0);
static_assert(sizeof_field(struct kmag_packet, device) == IFNAMSIZ);

/* In a socket's queue or tree, skb->dev holds something else, which has no device's class. */
static void kmag_read_device(struct kmag_packet *packet, const struct net_device *dev)
{
	const void *class;

	if (!dev || copy_from_kernel_nofault(&class, &dev->dev.class, sizeof(class)) ||
	    class != init_net.loopback_dev->dev.class ||
	    copy_from_kernel_nofault(packet->device, dev->name, IFNAMSIZ))
		packet->device[0] = '\0';
}

static void kmag_read_ports(struct kmag_packet *packet, const struct sk_buff *skb, int offset)
{
	const __be16 *ports;
	__be16 copy[2];

	if (packet->protocol != IPPROTO_TCP && packet->protocol != IPPROTO_UDP &&
	    packet->protocol != IPPROTO_SCTP)
		return;
	ports = skb_header_pointer(skb, offset, sizeof(copy), copy);
	if (!ports)
		return;
	packet->ports[0] = ntohs(ports[0]);
	packet->ports[1] = ntohs(ports[1]);
}

static void kmag_read_ipv4(struct kmag_packet *packet, const struct sk_buff *skb, int offset)
{
	struct iphdr copy;
	const struct iphdr *ip = skb_header_pointer(skb, offset, sizeof(copy), &copy);

	if (!ip || ip->version != 4)
		return;
	packet->ip_version = 4;
	packet->protocol = ip->protocol;
	memcpy(packet->addresses[0], &ip->saddr, sizeof(ip->saddr));
	memcpy(packet->addresses[1], &ip->daddr, sizeof(ip->daddr));
	if (!(ntohs(ip->frag_off) & IP_OFFSET) && ip->ihl * 4 >= sizeof(*ip))
		kmag_read_ports(packet, skb, offset + ip->ihl * 4);
}

static void kmag_read_ipv6(struct kmag_packet *packet, const struct sk_buff *skb, int offset)
{
	struct ipv6hdr copy;
	const struct ipv6hdr *ip = skb_header_pointer(skb, offset, sizeof(copy), &copy);
	__be16 fragment;

	if (!ip || ip->version != 6)
		return;
	packet->ip_version = 6;
	packet->protocol = ip->nexthdr;
	memcpy(packet->addresses[0], &ip->saddr, sizeof(ip->saddr));
	memcpy(packet->addresses[1], &ip->daddr, sizeof(ip->daddr));
	/* The offset is negative once the headers have been pulled, and -1 is no header's. */
	offset = ipv6_skip_exthdr(skb, offset + sizeof(*ip), &packet->protocol, &fragment);
	if (offset != -1 && !(ntohs(fragment) & IP6_OFFSET))
		kmag_read_ports(packet, skb, offset);
}

/*
 * Write the stack from @site outwards. If a return hook has hidden @site, start at the caller of
 * the function that has the tracepoint.
 */
static u64 *kmag_put_stack_from(u64 *out, unsigned long site)
{
	unsigned long *sites = (unsigned long *)out + 1;
	unsigned int first = 0, own = 0, nr = stack_trace_save(sites, KMAG_FRAMES_MAX, 0);

	while (own < nr && within_module(sites[own], THIS_MODULE))
		own++;
	while (first < nr && sites[first] != site)
		first++;
	if (first == nr)
		first = min(own + 1, nr);
	*out = nr - first;
	memmove(sites, sites + first, *out * sizeof(*sites));
	return out + 1 + *out;
}

/* @site is the tracepoint's location. Returns the end of what was written. */
u64 *kmag_put_packet(u64 *out, const struct sk_buff *skb, u32 reason, unsigned long site)
{
	struct kmag_packet *packet = (struct kmag_packet *)out;
	/* Until a received packet reaches the stack, the offset of its header is 0. */
	bool has_header = skb->network_header <= skb_tail_pointer(skb) - skb->head &&
			  (skb->network_header || skb->data == skb->head);

	*packet = (struct kmag_packet){ reason, skb->len, .ethertype = ntohs(skb->protocol) };
	kmag_read_device(packet, skb->dev);
	if (has_header && skb->protocol == htons(ETH_P_IP))
		kmag_read_ipv4(packet, skb, skb_network_offset(skb));
	else if (has_header && skb->protocol == htons(ETH_P_IPV6))
		kmag_read_ipv6(packet, skb, skb_network_offset(skb));
	return kmag_put_stack_from((u64 *)(packet + 1), site);
}
