// SPDX-License-Identifier: GPL-2.0-only
/*
 * Three facts place a function:
 *
 * - One that has an anchor is in the anchor's file.
 * - A static function is in the file of its callers. So calls join functions into groups, each
 *   from one file.
 * - The linker keeps together the code of a file, and that of a directory. So a function between
 *   two others lies in what their paths have in common.
 */
#include "debuginfo/image/place-functions.h"
#include "debuginfo/machine-code.h"
#include "debuginfo/symbol-lookup.h"
#include "util/intern.h"
#include "util/text.h"

/*
 * Stands for the name of a file that includes other C files, as kernel/sched/build_utility.c does.
 * The anchors of those bound the unit, but do not tell its parts apart.
 */
#define SOME_FILE "*"

struct source_placer {
	struct debug_file *file;
	u32 *parents; /* for each symbol; a group is a tree, and its root stands for it */
	const char **places; /* for each root: a file, a directory with its last slash, or NULL */
};

static u32 group_of(struct source_placer *p, u32 id)
{
	while (p->parents[id] != id)
		id = p->parents[id] = p->parents[p->parents[id]];
	return id;
}

static void join_groups(struct source_placer *p, u32 a, u32 b)
{
	a = group_of(p, a);
	p->parents[a] = group_of(p, b);
}

/* @symbol is the last of its address. A function is static only if all its names are. */
static bool is_static(const struct debug_file *file, const struct elf_symbol *symbol)
{
	for (u32 i = symbol - file->symbols.at + 1;
	     i-- && file->symbols.at[i].address == symbol->address;)
		if (file->symbols.at[i].is_global && file->symbols.at[i].size)
			return false;
	return true;
}

static void join_static_callees(struct source_placer *p, u32 id)
{
	const struct elf_symbol *symbols = p->file->symbols.at;
	struct function_body body = {};

	code_read(p->file, &symbols[id], &body);
	vec_for_each(branch, &body.branches) {
		const struct elf_symbol *callee = debug_file_symbol_at(p->file, branch->target);

		if (callee && !branch->external && is_static(p->file, callee) &&
		    branch->target - callee->address < callee->size &&
		    (branch->target == callee->address || is_cold_part(callee->name)))
			join_groups(p, id, callee - symbols);
	}
	vec_free(&body.branches);
}

/* Returns the file or the directory that holds both @a and @b; "" for the top of the tree. */
static const char *common_place(const char *a, const char *b)
{
	size_t len = 0;

	if (a == b)
		return a;
	for (size_t i = 0; a[i] && a[i] == b[i]; i++)
		if (a[i] == '/')
			len = i + 1;
	return intern_len(a, len);
}

/* Returns the group of the function that has @anchor, or NONE. */
static u32 group_at(struct source_placer *p, const struct source_anchor *anchor)
{
	const struct elf_symbol *symbol = debug_file_symbol_at(p->file, anchor->address);

	if (!symbol || anchor->address - symbol->address >= symbol->size)
		return NONE;
	return group_of(p, symbol - p->file->symbols.at);
}

static const struct text_section *section_of(const struct debug_file *file, u64 address)
{
	vec_for_each(section, &file->text)
		if (address - section->address < section->size)
			return section;
	return NULL;
}

static int anchor_cmp(const void *left, const void *right)
{
	const struct source_anchor *a = left, *b = right;

	return CMP(a->address, b->address);
}

/*
 * The compiler mixes the functions of the files that one unit includes. So where a file's anchors
 * go on after those of others in its directory, all of these are included files.
 */
static void find_included(const struct debug_file *file, anchor_list *anchors,
			  struct keymap *included)
{
	u32 first = 0;

	vec_sort(anchors, anchor_cmp);
	for (u32 i = 1; i < anchors->nr; i++) {
		const struct source_anchor *at = anchors->at;
		u32 same = i;

		if (at[i].file == at[i - 1].file)
			continue;
		if (path_dir(at[i].file) != path_dir(at[first].file) ||
		    section_of(file, at[i].address) != section_of(file, at[first].address))
			first = i;
		while (same > first && at[same - 1].file != at[i].file)
			same--;
		for (u32 j = same; same > first && j <= i; j++)
			keymap_add(included, KEY(KEY_PTR(at[j].file)));
	}
}

static void place_anchors(struct source_placer *p, anchor_list *anchors)
{
	__cleanup(keymap_free) struct keymap included = {};

	find_included(p->file, anchors, &included);
	vec_for_each(anchor, anchors) {
		const char *place = anchor->file;
		u32 group = group_at(p, anchor);

		if (keymap_find(&included, KEY(KEY_PTR(place))) != NONE)
			place = internf("%s/" SOME_FILE, path_dir(place));
		if (group != NONE)
			p->places[group] = common_place(p->places[group] ?: place, place);
	}
}

/* Narrows the groups of the symbols between @from and @to. Returns whether any became a file. */
static bool place_between(struct source_placer *p, u32 from, u32 to)
{
	const char *common = common_place(p->places[group_of(p, from)], p->places[group_of(p, to)]);
	bool has_changed = false;

	for (u32 i = from + 1; *common && i < to; i++) {
		const char **place = &p->places[group_of(p, i)];

		if (*place != common && (!*place || skip_prefix(common, *place))) {
			*place = common;
			has_changed = true;
		}
	}
	return has_changed && is_source_file(common);
}

/* In each section, and in each part of .text that has a label, the order of files starts anew. */
static bool starts_anew(const struct debug_file *file, const struct elf_symbol *symbol)
{
	return symbol == file->symbols.at || is_section_label(symbol->name) ||
	       section_of(file, symbol->address) != section_of(file, symbol[-1].address);
}

static bool place_by_neighbours(struct source_placer *p)
{
	bool found_file = false;
	u32 last = NONE;

	for (u32 i = 0; i < p->file->symbols.nr; i++) {
		if (starts_anew(p->file, &p->file->symbols.at[i]))
			last = NONE;
		if (!is_source_file(p->places[group_of(p, i)]))
			continue;
		if (last != NONE && last + 1 < i)
			found_file |= place_between(p, last, i);
		last = i;
	}
	return found_file;
}

/* Spinlocks have a part of .text to themselves, and no anchor. */
static void place_spinlocks(struct debug_file *file)
{
	const struct elf_symbol *start = debug_file_symbol_near(file, "__lock_text_start", 0);
	const struct elf_symbol *end = debug_file_symbol_near(file, "__lock_text_end", 0);

	vec_for_each(symbol, &file->symbols)
		if (start && end && !symbol->source &&
		    symbol->address - start->address < end->address - start->address)
			symbol->source = "kernel/locking/";
}

void place_functions(struct debug_file *file, anchor_list *anchors, const char *otherwise)
{
	__autofree u32 *parents = xcalloc(file->symbols.nr, sizeof(*parents));
	__autofree const char **places = xcalloc(file->symbols.nr, sizeof(*places));
	struct source_placer p = { file, parents, places };

	for (u32 i = 0; i < file->symbols.nr; i++)
		parents[i] = i;
	for (u32 i = 0; i < file->symbols.nr; i++) {
		const struct elf_symbol *symbol = &file->symbols.at[i];

		/* Of aliases, a search by address finds the last. */
		if (i + 1 == file->symbols.nr || symbol[1].address != symbol->address)
			join_static_callees(&p, i);
		else if (symbol->size)
			join_groups(&p, i, i + 1);
	}
	place_anchors(&p, anchors);
	while (place_by_neighbours(&p))
		;
	for (u32 i = 0; i < file->symbols.nr; i++) {
		const char *place = places[group_of(&p, i)];

		if (place && has_suffix(place, SOME_FILE))
			place = intern_len(place, strlen(place) - strlen(SOME_FILE));
		file->symbols.at[i].source = place && *place ? place : otherwise;
	}
	place_spinlocks(file);
}
