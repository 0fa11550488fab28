/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the addresses in events end: each becomes a site, a symbol's name or a number. */
#ifndef KMAG_TRACE_ADDRESSES_H
#define KMAG_TRACE_ADDRESSES_H

#include "model/profile.h"

#define RECENT_BITS 10

/* What the module said of an address. */
struct answer {
	u64 address;
	u64 until_ns;
	u32 site;
	u32 origin; /* of that site with nothing beyond it, or NONE */
	struct captured value;
};

struct addresses {
	int fd; /* the recorder's */
	struct profile *profile;
	struct keymap ids, origin_ids;
	VEC(struct answer) answers;
	u64 nr_objects;
	u64 first_lasting, last_lasting; /* what is known of the bounds of vmlinux */
	/* This work competes with what is being traced, and few addresses make up most of it. */
	struct answer recent[2][1 << RECENT_BITS];
};

/* @ns is the time of the event, since a module may have come or gone after it. */
u32 addresses_origin(struct addresses *addresses, u64 address, u32 outer, u64 ns);
struct captured addresses_value(struct addresses *addresses, const struct value_type *type,
				u64 word, u64 ns);
bool addresses_may_go(struct addresses *addresses, const u64 *words, size_t nr);
void addresses_free(struct addresses *addresses);

#endif
