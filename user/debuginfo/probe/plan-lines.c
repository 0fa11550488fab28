// SPDX-License-Identifier: GPL-2.0-only
/*
 * The instructions that stand for a line: as in a debugger, one in each copy of its
 * function, where the first of the line's statements begins.
 */
#include "debuginfo/line-table.h"
#include "debuginfo/probe/planner.h"
#include "debuginfo/source-path.h"

struct place {
	const char *text;
	const char *function, *file; /* one of them */
	u32 line; /* 0 for a function's entry */
};

struct statement {
	u32 line;
	bool is_cold;
	u64 address;
};

/* The search for one place in one unit. */
struct search {
	struct planner *planner;
	const struct place *place;
	Dwarf_Die *unit;
	const char *root, *build_dir;

	/* The function of the source that holds the place. */
	const char *name;
	struct position defined;
	u32 end_line; /* where the next one starts */
	VEC(struct statement) statements; /* by line, and the best first */
	struct scope scope;
};

static int parse_place(const char *text, struct place *place)
{
	const char *colon = strrchr(text, ':');
	const char *name = colon ? intern_len(text, colon - text) : text;
	bool is_file = strpbrk(name, "/.") != NULL;
	u64 line = 0;

	if (!*name || (colon ? !parse_u64(colon + 1, 10, &line) || line - 1 >= INT32_MAX : is_file))
		return fail("--at %s: expected FUNCTION, FUNCTION:LINE or FILE:LINE", text);
	*place = (struct place){ text, is_file ? NULL : name, is_file ? name : NULL, line };
	return 0;
}

const char *place_function(const char *text)
{
	struct place place;

	return parse_place(text, &place) ? NULL : place.function;
}

/* By whole directories: "icmp.c" and "ipv4/icmp.c" both name net/ipv4/icmp.c. */
static bool names_file(const char *wanted, const char *path)
{
	size_t start = strlen(path) - strlen(wanted);

	return has_suffix(path, wanted) && (!start || path[start - 1] == '/');
}

static struct position definition_of(const struct search *search, Dwarf_Die *function)
{
	const char *path = dwarf_decl_file(function);

	return (struct position){ path ? path_in_tree(path, search->root, search->build_dir) : NULL,
				  number_of(function, DW_AT_decl_line, 0) };
}

static bool is_definition(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_subprogram && !dwarf_hasattr(die, DW_AT_declaration) &&
	       dwarf_diename(die);
}

static void find_root(struct search *search)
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

/* DWARF has no line for the end of a function, so a line is in the last that starts above it. */
static bool find_function(struct search *search)
{
	const struct place *place = search->place;

	for_each_child(die, search->unit) {
		struct position defined;

		if (!is_definition(&die) || (place->function && !is_named(&die, place->function)))
			continue;
		if (!search->build_dir)
			find_root(search);
		defined = definition_of(search, &die);
		if (defined.file && defined.line > search->defined.line &&
		    (place->function ||
		     (defined.line <= place->line && names_file(place->file, defined.file)))) {
			search->name = intern(dwarf_diename(&die));
			search->defined = defined;
		}
	}
	return search->name != NULL;
}

static void find_end(struct search *search)
{
	search->end_line = UINT32_MAX;
	for_each_child(die, search->unit) {
		u64 line = is_definition(&die) ? number_of(&die, DW_AT_decl_line, 0) : 0;

		if (line > search->defined.line && line < search->end_line &&
		    definition_of(search, &die).file == search->defined.file)
			search->end_line = line;
	}
}

static int statement_cmp(const void *left, const void *right)
{
	const struct statement *a = left, *b = right;

	return CMP(a->line, b->line) ?: CMP(a->is_cold, b->is_cold) ?: CMP(a->address, b->address);
}

static void find_statements(struct search *search)
{
	Dwarf_Lines *rows;
	size_t nr = 0;

	find_end(search);
	dwarf_getsrclines(search->unit, &rows, &nr);
	for (size_t i = 0; i < nr; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		bool begins = false, ends = true;
		const struct symbol *symbol;
		Dwarf_Addr address;
		const char *path;
		int line = 0;

		dwarf_lineno(row, &line);
		dwarf_linebeginstatement(row, &begins);
		dwarf_lineendsequence(row, &ends);
		if (!begins || ends || (u32)line < search->defined.line ||
		    (u32)line >= search->end_line || dwarf_lineaddr(row, &address) ||
		    !(path = dwarf_linesrc(row, NULL, NULL)) ||
		    path_in_tree(path, search->root, search->build_dir) != search->defined.file)
			continue;
		symbol = debug_file_symbol_at(search->planner->file, address);
		vec_push(&search->statements,
			 { line, symbol && is_cold_part(symbol->name), address });
	}
	vec_sort(&search->statements, statement_cmp);
}

/* A part that was split off a function may have been inlined back into it. */
static bool enter_block(struct search *search)
{
	struct scope *scope = &search->scope;

	for_each_child(die, &scope->blocks[scope->nr_blocks - 1]) {
		int tag = dwarf_tag(&die);

		if ((tag == DW_TAG_lexical_block ||
		     (tag == DW_TAG_inlined_subroutine && is_named(&die, search->name))) &&
		    dwarf_haspc(&die, scope->pc) > 0) {
			scope->blocks[scope->nr_blocks++] = die;
			return true;
		}
	}
	return false;
}

static void add_all_variables(struct planner *planner, struct scope *scope)
{
	struct keymap names = {};

	for (u32 i = scope->nr_blocks; i--;) {
		for_each_child(die, &scope->blocks[i]) {
			const char *name = dwarf_diename(&die);
			u32 nr = names.keys.nr;
			int tag = dwarf_tag(&die);
			struct variable variable;

			if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || !name ||
			    dwarf_hasattr(&die, DW_AT_declaration) ||
			    keymap_add(&names, KEY(KEY_PTR(intern(name)))) != nr)
				continue;
			variable = capture_variable(planner, scope, &die);
			/* Macros leave many variables that nobody wrote, and most have no value. */
			if (!skip_prefix(name, "__") ||
			    (!variable.absent && !streq(name, "__func__")))
				planner_add_variable(planner, variable);
		}
	}
	keymap_free(&names);
}

/* It may be there in another copy; if it is in none, debuginfo_plan() fails. */
static struct variable capture(struct planner *planner, struct scope *scope, const char *text,
			       bool is_condition)
{
	struct variable variable;
	const char *format;

	if (!(is_condition ? capture_condition : capture_expression)(planner, scope, text,
								     &variable)) {
		planner_found(planner, text);
		return variable;
	}
	if (!planner_has_found(planner, text))
		vec_push(&planner->failures, { text, intern(last_error()) });
	return (struct variable){ cut_format(text, &format),
				  is_condition ? ROLE_CONDITION : ROLE_VARIABLE,
				  { intern("?"), CLASS_HEX, 64 },
				  intern("not in scope") };
}

static void add_point(struct search *search, Dwarf_Die *copy, u64 address, u32 line)
{
	struct planner *planner = search->planner;
	const struct trace_request *request = planner->request;
	struct scope *scope = &search->scope;
	struct location unused;
	struct point *point;
	u32 nr;

	planner_found(planner, search->place->text);
	nr = planner->found.keys.nr;
	if (!planner_locate(planner, address, &unused) ||
	    keymap_add(&planner->found,
		       KEY(KEY_PTR(search->name), KEY_PAIR(planner->object, line), address)) != nr)
		return;
	point = planner_add_point(planner, scope->symbol, address);
	point->type = KMAG_POINT_LINE;
	point->name = search->name;
	point->at = (struct position){ search->defined.file, line };

	scope->pc = address;
	scope->blocks[0] = *copy;
	for (scope->nr_blocks = 1; scope->nr_blocks < MAX_NESTING && enter_block(search);)
		;
	if (request->condition)
		planner_add_variable(planner, capture(planner, scope, request->condition, true));
	vec_for_each(text, &request->variables) {
		if (streq(*text, ALL_VARIABLES))
			add_all_variables(planner, scope);
		else
			planner_add_variable(planner, capture(planner, scope, *text, false));
	}
}

static void add_copy(struct search *search, Dwarf_Die *copy)
{
	const char *host = search->scope.symbol->name;
	u32 wanted = search->place->line, done = 0;
	u64 entry = entry_of(copy);

	if (!wanted && !search->planner->request->every_line) {
		/* What was split off a function is entered from its rest, and is no new call. */
		if (entry && !(is_split_part(host) && source_name(intern(host)) == search->name))
			add_point(search, copy, entry, search->defined.line);
		return;
	}
	vec_for_each(statement, &search->statements) {
		if (statement->line != done && (!wanted || statement->line == wanted) &&
		    (statement->address == entry || dwarf_haspc(copy, statement->address) > 0)) {
			add_point(search, copy, statement->address, statement->line);
			done = statement->line;
		}
	}
}

static void find_copies(struct search *search, Dwarf_Die *parent, u32 depth)
{
	if (dwarf_tag(parent) != DW_TAG_lexical_block && is_named(parent, search->name)) {
		add_copy(search, parent);
		return;
	}
	for_each_child(die, parent) {
		int tag = dwarf_tag(&die);

		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    depth < 4 * MAX_NESTING)
			find_copies(search, &die, depth + 1);
	}
}

static void explain_no_code(const struct search *search)
{
	const struct place *place = search->place;
	u32 before = 0, after = 0;

	vec_for_each(statement, &search->statements) {
		if (statement->line < place->line)
			before = statement->line;
		else if (statement->line > place->line && !after)
			after = statement->line;
	}
	if (before || after)
		vec_push(&search->planner->failures,
			 { place->text,
			   internf("no code begins at that line; the nearest in %s is at %s:%u",
				   search->name, search->defined.file,
				   after && (!before ||
					     after - place->line <= place->line - before) ?
					   after :
					   before) });
}

/* Returns whether the function is defined here, and so cannot have copies in other units. */
static bool search_unit(struct planner *planner, const struct place *place, Dwarf_Die *unit)
{
	struct search search = { planner, place, unit };
	struct location unused;

	if (!find_function(&search))
		return false;
	if (place->line || planner->request->every_line)
		find_statements(&search);
	for_each_child(die, unit) {
		u64 entry = dwarf_tag(&die) == DW_TAG_subprogram ? entry_of(&die) : 0;

		search.scope.function = die;
		search.scope.symbol = debug_file_symbol_entered(planner->file, entry);
		if (search.scope.symbol && planner_locate(planner, entry, &unused))
			find_copies(&search, &die, 0);
	}
	if (!planner_has_found(planner, place->text))
		explain_no_code(&search);
	vec_free(&search.statements);
	return has_suffix(search.defined.file, ".c");
}

/* From the line table's head alone, which is much less to read than the unit. */
static bool includes_file(struct planner *planner, Dwarf_Die *unit, const char *wanted)
{
	struct line_table table;
	bool includes = false;

	line_table_open(&table, planner->file, number_of(unit, DW_AT_stmt_list, UINT64_MAX));
	vec_for_each(file, &table.files)
		includes |= file->name && streq(path_base(file->name), path_base(wanted));
	line_table_free(&table);
	return includes;
}

/* Returns whether the units of the function's own symbols were all there is to search. */
static bool search_home(struct planner *planner, const struct place *place)
{
	bool is_private = false;

	vec_for_each(symbol, &planner->file->symbols) {
		const char *rest = skip_prefix(symbol->name, place->function);
		u32 unit = rest && (!*rest || *rest == '.') ?
				   planner_unit_at(planner, symbol->address) :
				   NONE;

		if (unit != NONE)
			is_private |= search_unit(planner, place, &planner->units.at[unit]);
	}
	return is_private;
}

int plan_lines(struct planner *planner)
{
	vec_for_each(text, &planner->request->places) {
		struct place place;

		if (parse_place(*text, &place))
			return -1;
		if (place.function && search_home(planner, &place))
			continue;
		vec_for_each(unit, &planner->units)
			if (place.function || includes_file(planner, unit, place.file))
				search_unit(planner, &place, unit);
	}
	return 0;
}
