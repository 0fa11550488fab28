/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of CPUs, and their text forms: a list such as 0-3,8, or a hex mask. */
#ifndef KMAG_UTIL_CPULIST_H
#define KMAG_UTIL_CPULIST_H

#include <kmag/format.h>

#include "util/base.h"

struct cpu_set {
	u64 bits[KMAG_CPUS_MAX / 64];
	u32 nr; /* of the bits that are set */
};

static inline bool cpu_set_has(const struct cpu_set *set, u32 cpu)
{
	return cpu < KMAG_CPUS_MAX && set->bits[cpu / 64] >> cpu % 64 & 1;
}

static inline void cpu_set_add(struct cpu_set *set, u32 cpu)
{
	set->nr += !cpu_set_has(set, cpu);
	set->bits[cpu / 64] |= 1ULL << cpu % 64;
}

static inline bool cpu_set_is_empty(const struct cpu_set *set)
{
	return !set->nr;
}

void cpu_set_add_all(struct cpu_set *set, const struct cpu_set *more);
void cpu_set_keep(struct cpu_set *set, const struct cpu_set *wanted);
int cpu_set_parse_list(struct cpu_set *set, const char *text);
int cpu_set_parse_mask(struct cpu_set *set, const char *text);
const char *cpu_set_text(const struct cpu_set *set);

#endif
