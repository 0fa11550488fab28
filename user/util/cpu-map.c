// SPDX-License-Identifier: GPL-2.0-only
#include <kmag/format.h>

#include "util/cpu-map.h"

#define CPU_BYTES 2

_Static_assert(KMAG_CPUS_MAX < 1 << 8 * CPU_BYTES, "a CPU's number must fit into an item");

static u64 load(const u8 *bytes, u32 size)
{
	u64 value = 0;

	while (size--)
		value = value << 8 | bytes[size];
	return value;
}

static void store(u8 *bytes, u32 size, u64 value)
{
	for (u32 i = 0; i < size; i++, value >>= 8)
		bytes[i] = value;
}

static u8 *item_at(const struct cpu_map *map, u32 index)
{
	return map->items + (size_t)index * (CPU_BYTES + map->width);
}

static void store_item(struct cpu_map *map, u32 index, u32 cpu, u64 value)
{
	store(item_at(map, index), CPU_BYTES, cpu);
	store(item_at(map, index) + CPU_BYTES, map->width, value);
}

u32 cpu_map_cpu(const struct cpu_map *map, u32 index)
{
	return load(item_at(map, index), CPU_BYTES);
}

u64 cpu_map_value(const struct cpu_map *map, u32 index)
{
	return load(item_at(map, index) + CPU_BYTES, map->width);
}

/* Returns the index of @cpu, or else of the place where it belongs. */
static u32 search(const struct cpu_map *map, u32 cpu)
{
	/* Maps are mostly filled in the order of the CPUs. */
	if (!map->nr || cpu_map_cpu(map, map->nr - 1) < cpu)
		return map->nr;
	return partition_point(i, map->nr, cpu_map_cpu(map, i) < cpu);
}

static bool is_at(const struct cpu_map *map, u32 index, u32 cpu)
{
	return index < map->nr && cpu_map_cpu(map, index) == cpu;
}

/* Returns the value of @cpu, or @absent if it has none. */
u64 cpu_map_get(const struct cpu_map *map, u32 cpu, u64 absent)
{
	u32 index = search(map, cpu);

	return is_at(map, index, cpu) ? cpu_map_value(map, index) : absent;
}

u64 cpu_map_sum(const struct cpu_map *map)
{
	u64 sum = 0;

	for (u32 i = 0; i < map->nr; i++)
		sum += cpu_map_value(map, i);
	return sum;
}

static void widen(struct cpu_map *map, u32 width)
{
	struct cpu_map old = *map;

	map->items = xcalloc(map->nr, CPU_BYTES + width);
	map->width = width;
	for (u32 i = 0; i < map->nr; i++)
		store_item(map, i, cpu_map_cpu(&old, i), cpu_map_value(&old, i));
	free(old.items);
}

void cpu_map_set(struct cpu_map *map, u32 cpu, u64 value)
{
	u32 index = search(map, cpu), width = sizeof(value) - __builtin_clzll(value | 1) / 8;

	if (width > map->width)
		widen(map, width);
	if (!is_at(map, index, cpu)) {
		size_t size = CPU_BYTES + map->width;

		map->items = xrealloc(map->items, map->nr + 1, size);
		memmove(item_at(map, index + 1), item_at(map, index), (map->nr++ - index) * size);
	}
	store_item(map, index, cpu, value);
}

void cpu_map_free(struct cpu_map *map)
{
	free(map->items);
	*map = (struct cpu_map){};
}
