/* SPDX-License-Identifier: GPL-2.0-only */
/* Describes a packet that is being dropped, and the way that it came. */
#ifndef KMAG_TRACE_PACKET_H
#define KMAG_TRACE_PACKET_H

#include <kmag/trace.h>

struct sk_buff;

/* The most that kmag_put_packet() writes. */
#define KMAG_PACKET_BYTES (sizeof(struct kmag_packet) + (1 + KMAG_FRAMES_MAX) * sizeof(u64))

u64 *kmag_put_packet(u64 *out, const struct sk_buff *skb, u32 reason, unsigned long site);

#endif
