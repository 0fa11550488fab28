/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of CPUs, and their text forms: a list such as 0-3,8, or a hex mask. */
#ifndef KMAG_UTIL_CPULIST_H
#define KMAG_UTIL_CPULIST_H

#include <kmag/format.h>

#include "util/base.h"

struct cpu_set {
	u64 bits[KMAG_CPUS_MAX / 64];
};

static inline bool cpu_set_has(const struct cpu_set *set, u32 cpu)
{
	return cpu < KMAG_CPUS_MAX && set->bits[cpu / 64] >> cpu % 64 & 1;
}

static inline void cpu_set_add(struct cpu_set *set, u32 cpu)
{
	set->bits[cpu / 64] |= 1ULL << cpu % 64;
}

bool cpu_set_is_empty(const struct cpu_set *set);
int cpu_set_parse_list(struct cpu_set *set, const char *text);
int cpu_set_parse_mask(struct cpu_set *set, const char *text);
const char *cpu_set_text(const struct cpu_set *set);

#endif
