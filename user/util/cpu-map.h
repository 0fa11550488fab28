/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A number for each of some CPUs. A large machine has millions of these numbers, and most are
 * small, so a map stores them all with only as many bytes as its largest needs.
 */
#ifndef KMAG_UTIL_CPU_MAP_H
#define KMAG_UTIL_CPU_MAP_H

#include "util/base.h"

/* A zeroed map is empty. */
struct cpu_map {
	u8 *items; /* sorted by CPU: the CPU in two bytes, and then its value; little-endian */
	u32 nr;
	u32 width; /* of each value, in bytes */
};

/* @index is below map->nr. */
u32 cpu_map_cpu(const struct cpu_map *map, u32 index);
u64 cpu_map_value(const struct cpu_map *map, u32 index);

u64 cpu_map_get(const struct cpu_map *map, u32 cpu, u64 absent);
u64 cpu_map_sum(const struct cpu_map *map);
void cpu_map_set(struct cpu_map *map, u32 cpu, u64 value);
void cpu_map_free(struct cpu_map *map);

#endif
