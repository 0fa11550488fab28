// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/line-table.h"
#include "debuginfo/probe/line-starts.h"
#include "debuginfo/probe/plan-lines.h"
#include "debuginfo/probe/point-variables.h"
#include "debuginfo/source-path.h"
#include "debuginfo/symbol-lookup.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* The search for one linespec in one compilation unit. */
struct line_search {
	struct planner *planner;
	const struct linespec *spec;
	Dwarf_Die *unit;
	const char *root, *build_dir;

	/* The source function that contains the linespec. */
	const char *name;
	struct position defined;
	u32 end_line; /* the line on which the next function starts; 0 until it is needed */
	mark_list statements; /* in the whole unit, by address */

	/* The compiled function that is being searched. */
	struct probe_scope scope;
	VEC(Dwarf_Die) copies; /* of the source function in it: itself, or inlined ones */
};

/* Matches whole path components: "icmp.c" and "ipv4/icmp.c" both name net/ipv4/icmp.c. */
static bool names_file(const char *wanted, const char *path)
{
	size_t start = strlen(path) - strlen(wanted);

	return has_suffix(path, wanted) && (!start || path[start - 1] == '/');
}

static struct position definition_of(const struct line_search *search, Dwarf_Die *function)
{
	const char *path = die_source_file(function);

	return (struct position){ path ? path_in_tree(path, search->root, search->build_dir) : NULL,
				  die_number(function, DW_AT_decl_line, 0) };
}

static bool is_definition(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_subprogram && !dwarf_hasattr(die, DW_AT_declaration) &&
	       dwarf_diename(die);
}

static void find_root(struct line_search *search)
{
	const char *const *dirs;
	Dwarf_Attribute storage;
	Dwarf_Files *files;
	size_t nr = 0;

	search->build_dir = dwarf_formstring(dwarf_attr(search->unit, DW_AT_comp_dir, &storage));
	if (dwarf_getsrcfiles(search->unit, &files, NULL) || dwarf_getsrcdirs(files, &dirs, &nr))
		return;
	for (size_t i = 0; i < nr && !search->root; i++)
		search->root = dirs[i] ? path_tree_root(dirs[i]) : NULL;
}

/*
 * DWARF does not give a function's last line, so a line is taken to be in the last function that
 * starts at or above it.
 */
static bool find_function(struct line_search *search)
{
	const struct linespec *spec = search->spec;

	for_each_child(die, search->unit) {
		struct position defined;

		if (!is_definition(&die) || (spec->function && !die_is_named(&die, spec->function)))
			continue;
		if (!search->build_dir)
			find_root(search);
		defined = definition_of(search, &die);
		if (defined.file && defined.line > search->defined.line &&
		    (spec->function ||
		     (defined.line <= spec->line && names_file(spec->file, defined.file)))) {
			search->name = intern(dwarf_diename(&die));
			search->defined = defined;
		}
	}
	return search->name != NULL;
}

static void find_end(struct line_search *search)
{
	search->end_line = UINT32_MAX;
	for_each_child(die, search->unit) {
		u64 line = is_definition(&die) ? die_number(&die, DW_AT_decl_line, 0) : 0;

		if (line > search->defined.line && line < search->end_line &&
		    definition_of(search, &die).file == search->defined.file)
			search->end_line = line;
	}
}

/* libdw sorts the rows by address, and keeps the order of those at one address. */
static void find_statements(struct line_search *search)
{
	Dwarf_Lines *rows;
	size_t nr = 0;

	if (search->end_line)
		return;
	find_end(search);
	dwarf_getsrclines(search->unit, &rows, &nr);
	for (size_t i = 0; i < nr; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		bool begins = false, ends = true;
		int line = 0, column = 0;
		Dwarf_Addr address;
		const char *path;

		dwarf_lineno(row, &line);
		dwarf_linebeginstatement(row, &begins);
		dwarf_lineendsequence(row, &ends);
		if (!begins || ends || (u32)line < search->defined.line ||
		    (u32)line >= search->end_line || dwarf_lineaddr(row, &address) ||
		    !(path = dwarf_linesrc(row, NULL, NULL)) ||
		    path_in_tree(path, search->root, search->build_dir) != search->defined.file)
			continue;
		dwarf_linecol(row, &column);
		vec_push(&search->statements, { address, line, column });
	}
}

/*
 * Descends into the next block that contains the probe. That may be an inlined copy of the same
 * function, since a part that was split off it may have been inlined back.
 */
static bool enter_block(struct line_search *search)
{
	struct probe_scope *scope = &search->scope;

	for_each_child(die, &scope->blocks[scope->nr_blocks - 1]) {
		int tag = dwarf_tag(&die);

		if ((tag == DW_TAG_lexical_block ||
		     (tag == DW_TAG_inlined_subroutine && die_is_named(&die, search->name))) &&
		    dwarf_haspc(&die, scope->pc) > 0) {
			scope->blocks[scope->nr_blocks++] = die;
			return true;
		}
	}
	return false;
}

static void add_point(struct line_search *search, Dwarf_Die *copy, u64 address, u32 line)
{
	struct planner *planner = search->planner;
	struct probe_scope *scope = &search->scope;
	struct location unused;
	struct point *point;
	u32 nr;

	planner_mark_found(planner, search->spec->text);
	nr = planner->found.keys.nr;
	if (!planner_locate(planner, address, &unused) ||
	    keymap_add(&planner->found,
		       KEY(KEY_PTR(search->name), KEY_PAIR(planner->object, line), address)) != nr)
		return;
	point = planner_add_point(planner, KMAG_POINT_LINE, scope->symbol, address);
	point->name = search->name;
	point->at = (struct position){ search->defined.file, line };

	scope->pc = address;
	scope->blocks[0] = *copy;
	for (scope->nr_blocks = 1; scope->nr_blocks < MAX_NESTING && enter_block(search);)
		;
	add_point_variables(planner, scope);
}

static u64 distance_to_copy(Dwarf_Die *copy, u64 address)
{
	u64 least = distance(die_entry_pc(copy), address);
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(copy, at, &base, &start, &end)) > 0;)
		least = MIN(least, address < start ? start - address :
				   address < end   ? 0 :
						     address - end + 1);
	return least;
}

/*
 * Returns the copy that a statement at @address belongs to. The instruction there may be another
 * function's, which the compiler has scheduled in between.
 */
static Dwarf_Die *copy_near(const struct line_search *search, u64 address)
{
	Dwarf_Die *nearest = search->copies.at;

	vec_for_each(copy, &search->copies)
		if (distance_to_copy(copy, address) < distance_to_copy(nearest, address))
			nearest = copy;
	return nearest;
}

static bool is_inlined_at(const struct line_search *search, u64 address)
{
	vec_for_each(copy, &search->copies)
		if (dwarf_tag(copy) == DW_TAG_inlined_subroutine && die_entry_pc(copy) == address)
			return true;
	return false;
}

/* Returns the statements that lie in @flow, for finding the starts of @line. */
static mark_list marks_in(const struct line_search *search, const struct control_flow *flow,
			  u32 line)
{
	mark_list marks = {};

	vec_for_each(statement, &search->statements) {
		if (control_flow_find(flow, statement->address) == NONE)
			continue;
		/* A function of one line has no other line that would separate its copies. */
		if (line == search->defined.line && statement->line == line &&
		    is_inlined_at(search, statement->address))
			vec_push(&marks, { statement->address });
		vec_push(&marks, *statement);
	}
	return marks;
}

/* Without machine code, duplicates cannot be told from a line's later statements. */
static void add_first_statements(struct line_search *search, u32 line)
{
	vec_for_each(copy, &search->copies) {
		u32 nr = 0;

		vec_for_each(statement, &search->statements)
			if (statement->line == line &&
			    !distance_to_copy(copy, statement->address) && !nr++)
				add_point(search, copy, statement->address, line);
		if (nr > 1)
			add_once(
				&search->planner->profile->warnings,
				intern("hits may be missing: kmag could not read the machine code, so it probes a duplicated line only once; use a vmlinux with code, and a kmag built with Zydis"));
	}
}

/* @flow is NULL if the machine code cannot be read. */
static void add_line(struct line_search *search, const struct control_flow *flow, u32 line)
{
	__autofree mark_list marks = {};
	__autofree address_list starts = {};

	if (!flow) {
		add_first_statements(search, line);
		return;
	}
	marks = marks_in(search, flow, line);
	starts = find_line_starts(flow, &marks, line);
	vec_for_each(start, &starts)
		add_point(search, copy_near(search, *start), *start, line);
}

static void add_every_line(struct line_search *search, const struct control_flow *flow)
{
	for (u32 line = 0;;) {
		u32 next = UINT32_MAX;

		vec_for_each(statement, &search->statements)
			if (statement->line > line)
				next = MIN(next, statement->line);
		if (next == UINT32_MAX)
			return;
		line = next;
		add_line(search, flow, line);
	}
}

/* Does gcc's mark of an inlined function's entry lie on every copy? Its line is the function's. */
static bool entries_are_marked(const struct line_search *search)
{
	vec_for_each(copy, &search->copies) {
		bool is_marked = false;

		vec_for_each(statement, &search->statements)
			is_marked |= statement->line == search->defined.line &&
				     statement->address == die_entry_pc(copy);
		if (!is_marked || dwarf_tag(copy) != DW_TAG_inlined_subroutine)
			return false;
	}
	return true;
}

/* DWARF gives one entry for each copy, even if the compiler duplicated it. The marks give all. */
static void add_entries(struct line_search *search, const struct control_flow *flow)
{
	const char *host = search->scope.symbol->name;

	/* A split-off .part is entered from its own function, which is no new call. */
	if (is_split_part(host) && source_name(intern(host)) == search->name)
		return;
	if (flow && entries_are_marked(search)) {
		add_line(search, flow, search->defined.line);
		return;
	}
	vec_for_each(copy, &search->copies)
		if (die_entry_pc(copy))
			add_point(search, copy, die_entry_pc(copy), search->defined.line);
}

static void add_copies(struct line_search *search)
{
	struct planner *planner = search->planner;
	__cleanup(control_flow_free) struct control_flow read = {};
	const struct control_flow *flow =
		control_flow_read(&read, planner->file, &search->scope.function, &planner->jumps) ?
			&read :
			NULL;

	if (search->spec->line)
		add_line(search, flow, search->spec->line);
	else if (planner->request->every_line)
		add_every_line(search, flow);
	else
		add_entries(search, flow);
}

static void find_copies(struct line_search *search, Dwarf_Die *parent, u32 depth)
{
	if (dwarf_tag(parent) != DW_TAG_lexical_block && die_is_named(parent, search->name)) {
		vec_push(&search->copies, *parent);
		return;
	}
	for_each_child(die, parent) {
		int tag = dwarf_tag(&die);

		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    depth < 4 * MAX_NESTING)
			find_copies(search, &die, depth + 1);
	}
}

static void explain_no_code(const struct line_search *search)
{
	const struct linespec *spec = search->spec;
	u32 before = 0, after = 0;

	vec_for_each(statement, &search->statements) {
		if (statement->line < spec->line)
			before = MAX(before, statement->line);
		else if (statement->line > spec->line)
			after = MIN(after ?: UINT32_MAX, statement->line);
	}
	if (before || after)
		vec_push(&search->planner->failures,
			 { spec->text,
			   internf("no code begins at that line; the nearest in %s is at %s:%u",
				   search->name, search->defined.file,
				   after && (!before || after - spec->line <= spec->line - before) ?
					   after :
					   before) });
}

/* Returns whether the function is defined in a .c file, and so has no copies in other units. */
static bool search_unit(struct planner *planner, const struct linespec *spec, Dwarf_Die *unit)
{
	struct line_search search = { planner, spec, unit };
	struct location unused;

	if (!find_function(&search))
		return false;
	for_each_child(die, unit) {
		u64 entry = dwarf_tag(&die) == DW_TAG_subprogram ? die_entry_pc(&die) : 0;

		search.scope.function = die;
		search.scope.symbol = debug_file_symbol_for_entry(planner->file, entry);
		search.copies.nr = 0;
		if (search.scope.symbol && planner_locate(planner, entry, &unused))
			find_copies(&search, &die, 0);
		if (search.copies.nr) {
			find_statements(&search);
			add_copies(&search);
		}
	}
	if (spec->line && !planner_has_found(planner, spec->text)) {
		find_statements(&search);
		explain_no_code(&search);
	}
	vec_free(&search.copies);
	vec_free(&search.statements);
	return has_suffix(search.defined.file, ".c");
}

/* Checks only the line table's header, which is much less to read than the unit. */
static bool includes_file(struct planner *planner, Dwarf_Die *unit, const char *wanted)
{
	struct line_table table;
	bool includes = false;

	line_table_open(&table, planner->file, die_number(unit, DW_AT_stmt_list, UINT64_MAX));
	vec_for_each(file, &table.files)
		includes |= file->name && streq(path_base(file->name), path_base(wanted));
	line_table_free(&table);
	return includes;
}

/*
 * Searches the units that have a symbol of the function. Returns whether no other unit can have a
 * copy of it.
 */
static bool search_symbol_units(struct planner *planner, const struct linespec *spec)
{
	bool is_private = false;

	vec_for_each(symbol, &planner->file->symbols) {
		Dwarf_Off unit = is_symbol_of(symbol->name, spec->function) ?
					 planner_unit_at(planner, symbol->address) :
					 NO_UNIT;
		Dwarf_Die die;

		if (unit != NO_UNIT && unit_root_die(planner->file->dwarf, unit, &die))
			is_private |= search_unit(planner, spec, &die);
	}
	return is_private;
}

static void search_all_units(struct planner *planner, const struct linespec *spec)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (!dwarf_get_units(planner->file->dwarf, unit, &unit, NULL, NULL, &die, NULL))
		if (spec->function || includes_file(planner, &die, spec->file))
			search_unit(planner, spec, &die);
}

int plan_lines(struct planner *planner)
{
	vec_free(&planner->jumps);
	planner->jumps = read_patched_jumps(planner->file);
	vec_for_each(text, &planner->request->linespecs) {
		struct linespec spec;

		if (parse_linespec(*text, &spec))
			return -1;
		if (!spec.function || !search_symbol_units(planner, &spec))
			search_all_units(planner, &spec);
	}
	return 0;
}
