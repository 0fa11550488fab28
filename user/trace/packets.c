// SPDX-License-Identifier: GPL-2.0-only
#include <arpa/inet.h>
#include <net/ethernet.h>

#include "trace/packets.h"
#include "util/intern.h"

static const char *protocol_text(const struct kmag_packet *packet)
{
	static const char *const names[UINT8_MAX + 1] = {
		[IPPROTO_ICMP] = "ICMP", [IPPROTO_IGMP] = "IGMP",     [IPPROTO_TCP] = "TCP",
		[IPPROTO_UDP] = "UDP",	 [IPPROTO_GRE] = "GRE",	      [IPPROTO_ESP] = "ESP",
		[IPPROTO_SCTP] = "SCTP", [IPPROTO_ICMPV6] = "ICMPv6",
	};

	if (packet->ip_version)
		return names[packet->protocol] ?: internf("IP protocol %u", packet->protocol);
	if (packet->ethertype == ETHERTYPE_ARP)
		return "ARP";
	return packet->ethertype ? internf("EtherType %#06x", packet->ethertype) : "";
}

/* @end is 0 for the source, and 1 for the destination. */
static const char *address_text(const struct kmag_packet *packet, int end)
{
	bool is_ipv6 = packet->ip_version == 6;
	char text[INET6_ADDRSTRLEN] = "";

	if (packet->ip_version)
		inet_ntop(is_ipv6 ? AF_INET6 : AF_INET, packet->addresses[end], text, sizeof(text));
	if (!packet->ports[0] && !packet->ports[1])
		return intern(text);
	return internf(is_ipv6 ? "[%s]:%u" : "%s:%u", text, packet->ports[end]);
}

void add_packet_values(struct trace *trace, const struct kmag_packet *packet)
{
	const char *device =
		intern_len(packet->device, strnlen(packet->device, sizeof(packet->device)));
	const struct captured values[NR_DROP_VARIABLES] = {
		[DROP_REASON] = { VALUE_NUMBER, .number = packet->reason },
		[DROP_DEVICE] = { VALUE_STRING, .text = device },
		[DROP_PROTOCOL] = { VALUE_STRING, .text = intern(protocol_text(packet)) },
		[DROP_SOURCE] = { VALUE_STRING, .text = address_text(packet, 0) },
		[DROP_DESTINATION] = { VALUE_STRING, .text = address_text(packet, 1) },
		[DROP_LENGTH] = { VALUE_NUMBER, .number = packet->len },
	};

	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		vec_push(&trace->values, values[i]);
}
