/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Replaces the kernel addresses in events, so that none reaches a trace file. Each becomes a call
 * site, a symbol's name or an object's serial number.
 */
#ifndef KMAG_TRACE_ADDRESSES_H
#define KMAG_TRACE_ADDRESSES_H

#include "model/profile.h"

#define RECENT_BITS 10

/* What an address stands for, according to the module. */
struct address_info {
	u64 address;
	u64 since_ns, until_ns; /* the times between which this is known to hold */
	u32 site;
	u32 origin; /* the origin that is this site alone, or NONE if not made yet */
	struct captured value;
};

struct address_cache {
	int fd; /* of /dev/kmag */
	struct profile *profile;
	struct keymap ids, origin_ids;
	VEC(struct address_info) infos;
	u64 nr_objects;
	u64 vmlinux_low, vmlinux_high; /* the lowest and highest addresses known to be in vmlinux */
	/*
	 * A direct-mapped cache in front of @ids. Look-ups take CPU time from the traced workload,
	 * and most are of a few addresses.
	 */
	struct address_info recent[2][1 << RECENT_BITS];
};

struct numbered_address {
	u64 address;
	u64 number;
};

typedef VEC(struct numbered_address) numbered_address_list;

/* @ns is the event's time, since a module may have been loaded or unloaded after it. */
u32 addresses_origin(struct address_cache *addresses, u64 address, u32 outer, u64 ns);
struct captured addresses_value(struct address_cache *addresses, const struct value_type *type,
				u64 word, u64 ns);
bool addresses_may_be_in_module(struct address_cache *addresses, const u64 *words, size_t nr);
numbered_address_list addresses_list_objects(const struct address_cache *addresses);
u32 addresses_first_from(const numbered_address_list *list, u64 address);
void addresses_free(struct address_cache *addresses);

#endif
