// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>

#include "debuginfo/die.h"
#include "debuginfo/line-table.h"
#include "debuginfo/source-path.h"
#include "debuginfo/unit-walk.h"
#include "util/intern.h"

#define MAX_DEPTH 256

/* A function that is inlined in the unit, perhaps thousands of times. */
struct inline_origin {
	struct frame frame;
	const struct dwarf_query *query; /* the last one that it was added to */
};

struct unit_walk {
	Dwarf_Die *die;
	struct dwarf_query **queries;
	u32 nr;
	u32 nr_found; /* queries whose function has been found */
	const char *root;
	const char *build_dir;
	struct line_table lines;
	const char **paths; /* for each file of @lines, its path in the tree; filled on demand */
	/*
	 * An address range without queries; most line rows fall into the same gap as the row
	 * before.
	 */
	u64 gap_start, gap_end;
	struct keymap origin_ids;
	VEC(struct inline_origin) origins;
};

static const char *file_path(struct unit_walk *unit, Dwarf_Word index)
{
	const struct line_file *file = index < unit->lines.files.nr ? &unit->lines.files.at[index] :
								      NULL;
	char *path;

	if (!file || !file->name || unit->paths[index])
		return file ? unit->paths[index] : NULL;
	path = file->dir && *file->name != '/' ? xasprintf("%s/%s", file->dir, file->name) :
						 xstrdup(file->name);
	unit->paths[index] = path_in_tree(path, unit->root, unit->build_dir);
	free(path);
	return unit->paths[index];
}

static Dwarf_Word attr_number(Dwarf_Attribute *attribute, Dwarf_Word otherwise)
{
	Dwarf_Word value;

	return attribute && !dwarf_formudata(attribute, &value) ? value : otherwise;
}

static struct position definition_of(struct unit_walk *unit, Dwarf_Die *die)
{
	Dwarf_Attribute storage, *file = dwarf_attr_integrate(die, DW_AT_decl_file, &storage);
	struct position position = {};
	const char *path;

	/* After link-time optimisation the definition may be in another unit. */
	if (file && file->cu == unit->die->cu)
		position.file = file_path(unit, attr_number(file, NONE));
	else if (file && (path = die_source_file(die)))
		position.file = path_in_tree(path, unit->root, unit->build_dir);
	position.line = attr_number(dwarf_attr_integrate(die, DW_AT_decl_line, &storage), 0);
	return position;
}

/* Returns the source position of the call that was inlined as @inlined. */
static struct position call_of(struct unit_walk *unit, Dwarf_Die *inlined)
{
	Dwarf_Attribute storage;

	return (struct position){
		.file = file_path(unit, attr_number(dwarf_attr(inlined, DW_AT_call_file, &storage),
						    NONE)),
		.line = attr_number(dwarf_attr(inlined, DW_AT_call_line, &storage), 0),
	};
}

/* Returns the index of the first query at or above @address. */
static u32 first_query_from(const struct unit_walk *unit, u64 address)
{
	return partition_point(i, unit->nr, unit->queries[i]->address < address);
}

static void add_frame(struct unit_walk *unit, Dwarf_Die *die, struct dwarf_query *query)
{
	const char *name = dwarf_diename(die);

	if (query->frames.nr)
		query->frames.at[query->frames.nr - 1].at = call_of(unit, die);
	else
		unit->nr_found++;
	vec_push(&query->frames, { .name = intern(name && *name ? name : "?"),
				   .defined = definition_of(unit, die) });
}

/* Gets a call site's attribute by its DWARF 5 name, or by that of GNU's extension to DWARF 4. */
static Dwarf_Attribute *attr_or_gnu(Dwarf_Die *die, int name, int old_name,
				    Dwarf_Attribute *storage)
{
	return dwarf_attr(die, name, storage) ?: dwarf_attr(die, old_name, storage);
}

static void add_call_site(Dwarf_Die *die, struct dwarf_query *query, u64 end)
{
	struct branch_insn branch = {};
	Dwarf_Attribute storage;
	Dwarf_Die callee;

	branch.is_jump = attr_or_gnu(die, DW_AT_call_tail_call, DW_AT_GNU_tail_call, &storage);
	/*
	 * For a tail call clang gives the jump's start, not its end. Any address past the start
	 * and within the jump will do.
	 */
	if (dwarf_formaddr(attr_or_gnu(die, DW_AT_call_return_pc, DW_AT_low_pc, &storage),
			   &branch.end) &&
	    (dwarf_formaddr(dwarf_attr(die, DW_AT_call_pc, &storage), &branch.end) ||
	     !++branch.end))
		return;
	if (dwarf_formref_die(attr_or_gnu(die, DW_AT_call_origin, DW_AT_abstract_origin, &storage),
			      &callee) &&
	    dwarf_tag(&callee) == DW_TAG_subprogram && dwarf_lowpc(&callee, &branch.target))
		branch.external = intern(
			dwarf_formstring(dwarf_attr_integrate(&callee, DW_AT_linkage_name, &storage)) ?:
				dwarf_diename(&callee) ?:
							 "?");
	/* Other parts of the function, such as .cold, get queries of their own. */
	if (branch.end > query->address - query->skip && branch.end <= end)
		vec_push(&query->body.branches, branch);
}

static void add_call_sites(Dwarf_Die *parent, struct dwarf_query *query, u64 end, u32 depth)
{
	Dwarf_Die die;

	if (depth > MAX_DEPTH || dwarf_child(parent, &die))
		return;
	do {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site)
			add_call_site(&die, query, end);
		else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
			add_call_sites(&die, query, end, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static void add_inlined(struct unit_walk *unit, Dwarf_Die *die, struct dwarf_query *query)
{
	struct inline_origin *origin;
	Dwarf_Attribute storage;
	Dwarf_Die abstract;
	u32 id;

	if (!dwarf_formref_die(dwarf_attr(die, DW_AT_abstract_origin, &storage), &abstract))
		return;
	id = keymap_add(&unit->origin_ids, KEY(KEY_PTR(abstract.addr)));
	if (id == unit->origins.nr)
		vec_push(&unit->origins, { { .name = intern(dwarf_diename(die) ?: "?"),
					     .defined = definition_of(unit, die) } });
	origin = &unit->origins.at[id];
	if (origin->query != query)
		vec_push(&query->frames, origin->frame);
	origin->query = query;
}

static void add_all_inlined(struct unit_walk *unit, Dwarf_Die *parent, struct dwarf_query *query,
			    u32 depth)
{
	Dwarf_Die die;

	if (depth > MAX_DEPTH || dwarf_child(parent, &die))
		return;
	do {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_inlined_subroutine)
			add_inlined(unit, &die, query);
		if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
			add_all_inlined(unit, &die, query, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

/*
 * Adds the function or inlined call @die as a frame to the queries within it. Returns whether any
 * of them needs the inlined calls inside it too.
 */
static bool enter_scope(struct unit_walk *unit, Dwarf_Die *die, u32 level)
{
	Dwarf_Addr base, start, end;
	bool deeper = false;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		for (u32 i = first_query_from(unit, start);
		     i < unit->nr && unit->queries[i]->address < end; i++) {
			struct dwarf_query *query = unit->queries[i];

			if (query->frames.nr != level || (level && query->type != QUERY_SITE))
				continue;
			add_frame(unit, die, query);
			if (query->type == QUERY_BRANCHES)
				add_call_sites(die, query, end, 0);
			if (query->type == QUERY_INLINED)
				add_all_inlined(unit, die, query, 0);
			deeper |= query->type == QUERY_SITE;
		}
	}
	return deeper;
}

/* @level is the number of frames that enclose the children of @parent. */
static void walk_children(struct unit_walk *unit, Dwarf_Die *parent, u32 level, u32 depth)
{
	Dwarf_Die die;

	if (depth > MAX_DEPTH || dwarf_child(parent, &die))
		return;
	do {
		int tag = dwarf_tag(&die);

		if (tag == (level ? DW_TAG_inlined_subroutine : DW_TAG_subprogram)) {
			if (enter_scope(unit, &die, level))
				walk_children(unit, &die, level + 1, depth + 1);
		} else if (tag == DW_TAG_lexical_block || tag == DW_TAG_namespace) {
			walk_children(unit, &die, level, depth + 1);
		}
	} while ((level || unit->nr_found < unit->nr) && !dwarf_siblingof(&die, &die));
}

static bool lacks_file(const struct dwarf_query *query)
{
	return !query->frames.nr || !query->frames.at->defined.file;
}

static void add_line(struct dwarf_query *query, struct position position)
{
	/* Assembly has line rows, but may have no function DIEs. */
	if (!query->frames.nr)
		vec_push(&query->frames, { .name = intern("?") });
	if (lacks_file(query))
		query->frames.at->defined = position;
	query->frames.at[query->frames.nr - 1].at = position;
}

static void visit_line(void *context, u64 start, u64 end, u64 file, u32 line)
{
	struct unit_walk *unit = context;
	u32 i;

	if (start >= unit->gap_start && end <= unit->gap_end)
		return;
	for (i = first_query_from(unit, start); i < unit->nr && unit->queries[i]->address < end;
	     i++)
		add_line(unit->queries[i], (struct position){ file_path(unit, file), line });
	unit->gap_start = end;
	unit->gap_end = i < unit->nr ? unit->queries[i]->address : UINT64_MAX;
}

static void collect_line(void *context, u64 start, u64 end, u64 file, u32 line)
{
	struct unit_walk *unit = context;
	u32 next = first_query_from(unit, start + 1);
	struct dwarf_query *query = next ? unit->queries[next - 1] : NULL;

	if (query && line && start + query->skip - query->address < query->size)
		vec_push(&query->lines, { file_path(unit, file), line });
}

static void read_files(struct unit_walk *unit, const struct debug_file *file)
{
	Dwarf_Attribute storage;

	unit->build_dir = dwarf_formstring(dwarf_attr(unit->die, DW_AT_comp_dir, &storage));
	line_table_open(&unit->lines, file,
			attr_number(dwarf_attr(unit->die, DW_AT_stmt_list, &storage), UINT64_MAX));
	vec_for_each(dir, &unit->lines.dirs)
		if (!unit->root && *dir)
			unit->root = path_tree_root(*dir);
	unit->paths = xcalloc(unit->lines.files.nr, sizeof(*unit->paths));
}

void walk_unit(const struct debug_file *file, Dwarf_Die *die, struct dwarf_query **queries, u32 nr)
{
	struct unit_walk unit = { .die = die, .queries = queries, .nr = nr };
	bool needs_lines = false, collects_lines = false;

	read_files(&unit, file);
	walk_children(&unit, die, 0, 0);
	for (u32 i = 0; i < nr; i++) {
		needs_lines |= queries[i]->type == QUERY_SITE || lacks_file(queries[i]);
		collects_lines |= queries[i]->type == QUERY_LINES;
	}
	if (needs_lines)
		line_table_run(&unit.lines, visit_line, &unit);
	if (collects_lines)
		line_table_run(&unit.lines, collect_line, &unit);
	line_table_free(&unit.lines);
	keymap_free(&unit.origin_ids);
	vec_free(&unit.origins);
	free(unit.paths);
}
