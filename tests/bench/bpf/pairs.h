/* SPDX-License-Identifier: GPL-2.0-only */
/* What the BPF programs that count pairs share with their loader. */
#ifndef KMAG_BENCH_PAIRS_H
#define KMAG_BENCH_PAIRS_H

#include <linux/types.h>

#define MAX_CPUS 4
#define SLOT_BITS 16
#define MAX_PROBES 8

/* The loader replaces these immediates in each function's copy of an fentry program. */
#define PLACEHOLDER_CALLEE (-0x7ca11ee0)
#define PLACEHOLDER_SITE_OFFSET 0x517e0

/* BPF's trampoline saves the arguments below its frame pointer, the hook's return and the site. */
#define SITE_OFFSET(argument_words) (8 * ((argument_words) + 2))

struct slot {
	/* (site << 32) + callee. The upper half of every address of x86-64 code is all ones. */
	__u64 key;
	__u64 calls;
};

/* A per-CPU map needs a look-up, or is limited to 32 KiB. So each CPU has a part of one array. */
struct table {
	struct slot slots[(MAX_CPUS << SLOT_BITS) + MAX_PROBES];
	__u64 dropped;
};

#endif
