/* SPDX-License-Identifier: GPL-2.0-only */
/* The settings of a recording that concern several of its parts. */
#ifndef KMAG_RECORDING_CONFIG_H
#define KMAG_RECORDING_CONFIG_H

#include <kmag/device.h>
#include <kmag/format.h>
#include <linux/types.h>

struct kmag_config {
	unsigned int entries; /* distinct edges in each CPU's table */
	unsigned int chain_entries; /* links in the tree of chains; 0 for pairs only */
	bool times; /* also take CPU time and waits; needs chains */
	bool tasks; /* keep the names of tasks apart; needs chains */
	u64 interval_ns; /* 0 for totals only */
	enum kmag_engine_type engine; /* one that can run; see kmag_engine_choose() */
	char *under; /* globs: count only the calls beneath these functions; or NULL */
	struct kmag_flight_setup flight;
	char *until; /* globs: a call of one of these freezes the rings; or NULL */
};

static inline bool kmag_entries_are_valid(unsigned int entries)
{
	return entries >= KMAG_ENTRIES_MIN && entries <= KMAG_ENTRIES_MAX;
}

static inline bool kmag_ring_size_is_valid(u64 entries)
{
	return entries >= KMAG_LAST_MIN && entries <= KMAG_LAST_MAX;
}

#endif
