// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/unit-index.h"

static int range_cmp(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return CMP(a->start, b->start) ?: CMP(a->unit, b->unit);
}

/* A binary search needs disjoint ranges, so where two overlap, the later one is trimmed. */
static void sort_ranges(struct unit_index *index)
{
	u64 covered = 0;

	vec_sort(&index->ranges, range_cmp);
	vec_for_each(range, &index->ranges) {
		range->start = MAX(range->start, covered);
		range->end = MAX(range->end, range->start);
		covered = range->end;
	}
}

struct unit_index unit_index_from_aranges(const struct debug_file *file)
{
	struct bytes section = file->sections[DEBUG_ARANGES];
	struct unit_index index = {};

	while (bytes_left(&section)) {
		const u8 *start = section.at;
		u32 offset_size, size;
		struct bytes set = take_unit(&section, &offset_size);
		u64 unit;

		take_bytes(&set, 2); /* the version */
		unit = take_uint(&set, offset_size);
		size = take_u8(&set) ?: sizeof(u64);
		take_bytes(&set, 1); /* the size of a segment */
		take_bytes(&set, (2 * size - (set.at - start) % (2 * size)) % (2 * size));
		while (bytes_left(&set)) {
			u64 address = take_uint(&set, size), length = take_uint(&set, size);

			if (length)
				vec_push(&index.ranges, { address, address + length, unit });
		}
	}
	sort_ranges(&index);
	return index;
}

struct unit_index unit_index_from_dies(const struct debug_file *file)
{
	struct unit_index index = {};
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (!dwarf_get_units(file->dwarf, unit, &unit, NULL, NULL, &die, NULL)) {
		Dwarf_Addr base, start, end;

		for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
			if (start < end)
				vec_push(&index.ranges,
					 { start, end,
					   dwarf_dieoffset(&die) - dwarf_cuoffset(&die) });
	}
	sort_ranges(&index);
	return index;
}

void unit_index_free(struct unit_index *index)
{
	vec_free(&index->ranges);
}

static int address_cmp(const void *key, const void *item)
{
	const struct unit_range *range = item;
	u64 address = *(const u64 *)key;

	return address < range->start ? -1 : address >= range->end;
}

/* Returns the unit whose code includes @address, or NO_UNIT. */
Dwarf_Off unit_index_find(const struct unit_index *index, u64 address)
{
	const struct unit_range *range;

	if (!index->ranges.nr)
		return NO_UNIT;
	range = bsearch(&address, index->ranges.at, index->ranges.nr, sizeof(*range), address_cmp);
	return range ? range->unit : NO_UNIT;
}

/* Gets the root DIE of @unit. Returns false if its header cannot be read. */
bool unit_root_die(Dwarf *dwarf, Dwarf_Off unit, Dwarf_Die *die)
{
	size_t header_size;
	Dwarf_Off next;

	return !dwarf_nextcu(dwarf, unit, &next, &header_size, NULL, NULL, NULL) &&
	       dwarf_offdie(dwarf, unit + header_size, die);
}
