// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/machine-code.h"
#include "debuginfo/probe/arguments.h"
#include "debuginfo/probe/expressions.h"
#include "debuginfo/probe/plan-calls.h"
#include "debuginfo/probe/plan-struct.h"
#include "debuginfo/probe/root-hosts.h"
#include "debuginfo/probe/secrets.h"
#include "debuginfo/probe/value-types.h"
#include "debuginfo/run-queries.h"
#include "debuginfo/symbol-lookup.h"
#include "model/match.h"
#include "util/intern.h"
#include "util/text.h"

/* Is this function in the recording that --like names? */
static bool is_like(const struct planner *planner, const char *name, s64 offset)
{
	const char *object = planner->profile->objects.at[planner->object].name;
	const struct keymap *like = planner->request->like;

	return keymap_find(like, like_key(object, name, offset)) != NONE ||
	       keymap_find(like, like_key(object, name, UNLOCATED)) != NONE;
}

static struct function_id symbol_id(const struct planner *planner, const struct elf_symbol *symbol)
{
	return (struct function_id){
		.name = symbol->name,
		.aliases = debug_file_aliases(planner->file, symbol->address, symbol->name),
	};
}

static struct function_id query_id(const struct planner *planner, const struct dwarf_query *query)
{
	struct function_id function = symbol_id(planner, &planner->file->symbols.at[query->id]);

	function.file = query->frames.nr ? query->frames.at->defined.file : NULL;
	return function;
}

static bool is_host(const struct planner *planner, u64 address)
{
	return keymap_find(&planner->hosts, KEY(address)) != NONE;
}

/* Does --under name the function, or one inlined into it? It is then hooked in any case. */
static bool is_root(const struct planner *planner, const struct dwarf_query *query)
{
	return is_host(planner, query->address) ||
	       function_id_matches(&planner->request->filter->under, query_id(planner, query));
}

static bool may_be_root(const struct planner *planner, const struct elf_symbol *symbol)
{
	return is_host(planner, symbol->address) ||
	       function_may_match(&planner->request->filter->under,
				  (struct function_id){ symbol->name });
}

static void mark_patterns(struct planner *planner, struct function_id function)
{
	vec_for_each(pattern, &planner->request->filter->functions)
		if (one_pattern_matches(*pattern, function))
			planner_mark_found(planner, *pattern);
}

/* Do the options but --under choose the function at @entry, as far as its names tell? */
static bool may_be_chosen(const struct planner *planner, struct function_id function,
			  struct location entry)
{
	return (!planner->request->like || is_like(planner, intern(function.name), entry.offset)) &&
	       hook_filter_may_have(planner->request->filter, function);
}

/*
 * Is @symbol of use in a trace of the whole kernel? The functions that dispatch system calls are
 * not, so that each system call starts a tree.
 */
static bool is_for_whole(struct planner *planner, const struct elf_symbol *symbol)
{
	static const char *const dispatchers[] = { "x64_sys_call",    "x32_sys_call",
						   "ia32_sys_call",   "do_el0_svc*",
						   "el0_svc_common*", "invoke_syscall*" };

	return (!code_is_available(planner->file) || code_is_hookable(planner->file, symbol)) &&
	       !matches_any(dispatchers, ARRAY_SIZE(dispatchers), symbol->name);
}

static bool is_wanted(struct planner *planner, const struct elf_symbol *symbol)
{
	const string_list *patterns = &planner->request->filter->functions;
	struct function_id function = { symbol->name };
	struct location entry;

	/* Each alias is a symbol, and is tried in its turn. */
	if (!symbol->size || is_cold_part(symbol->name) ||
	    (patterns->nr && !function_may_match(patterns, function) &&
	     !may_be_root(planner, symbol)) ||
	    !planner_locate(planner, symbol->address, &entry))
		return false;
	if (planner->request->is_whole && !may_be_root(planner, symbol) &&
	    !is_for_whole(planner, symbol))
		return false;
	function = symbol_id(planner, symbol);
	mark_patterns(planner, function);
	return may_be_root(planner, symbol) || may_be_chosen(planner, function, entry);
}

/* Is the function of @query still wanted, now that its file is known? */
static bool is_wanted_by_file(struct planner *planner, const struct dwarf_query *query)
{
	struct function_id function = query_id(planner, query);
	struct location entry = {};

	mark_patterns(planner, function);
	planner_locate(planner, planner->file->symbols.at[query->id].address, &entry);
	return is_root(planner, query) ||
	       (may_be_chosen(planner, function, entry) &&
		hook_filter_has_source(planner->request->filter, function));
}

/*
 * Returns one query for each wanted address, however many names it has. An id of NONE marks a
 * query that is rejected by its file, or later one that has its probe point.
 */
static query_list choose_functions(struct planner *planner)
{
	const struct hook_filter *filter = planner->request->filter;
	const struct debug_file *file = planner->file;
	query_list queries = {};

	find_root_hosts(planner);
	vec_for_each(symbol, &file->symbols) {
		struct dwarf_query *last = queries.nr ? &queries.at[queries.nr - 1] : NULL;

		if (!is_wanted(planner, symbol))
			continue;
		if (!last || last->address != symbol->address)
			vec_push(&queries,
				 { .address = symbol->address, .id = symbol - file->symbols.at });
		else if (may_be_root(planner, symbol))
			last->id = symbol - file->symbols.at;
	}
	if (hook_filter_needs_source(filter) || patterns_name_a_file(&filter->under) ||
	    !planner->request->structure)
		run_queries(file, &queries);
	vec_for_each(query, &queries)
		if (!is_wanted_by_file(planner, query))
			query->id = NONE;
	return queries;
}

static void add_point(struct planner *planner, struct dwarf_query *query)
{
	struct point *point = planner_add_point(
		planner, KMAG_POINT_CALL, &planner->file->symbols.at[query->id], query->address);

	point->is_root = is_root(planner, query);
	if (query->frames.nr)
		point->at = query->frames.at->defined;
	query->id = NONE;
}

/*
 * Is the result secret? Such a function is named for what it returns, as get_random_u64() is. Its
 * result is captured only if the user gives its exact name.
 */
static bool hides_result(struct planner *planner, struct probe_scope *scope, Dwarf_Die *type)
{
	const char *name = source_name(intern(scope->symbol->name));

	if (!is_secret(name, type, &scope->function))
		return false;
	vec_for_each(glob, &planner->request->filter->functions)
		if (streq(*glob, name))
			return false;
	planner_omit_secret(planner, internf("the result of %s", name));
	return true;
}

static void add_result(struct planner *planner, struct probe_scope *scope)
{
	struct variable result = { intern("return"), ROLE_RESULT,
				   .first_op = planner->trace->ops.nr, .nr_ops = 1 };
	Dwarf_Die type;

	if (!die_type(&scope->function, &type) ||
	    !describe_value(planner, &type, "", &result.type) ||
	    hides_result(planner, scope, &type))
		return;
	/*
	 * The compiler may drop a clone's result if no caller uses it, and DWARF does not say so.
	 */
	if (strchr(scope->symbol->name, '.') ||
	    dwarf_hasattr_integrate(&scope->function, DW_AT_calling_convention))
		result.role = ROLE_DOUBTFUL_RESULT;
	emit_op(planner, KMAG_OP_REGISTER, RESULT_REGISTER);
	planner_add_variable(planner, result);
}

/* Returns 1 if @function takes a pointer to the traced struct, 0 if not, or -1 on an error. */
static int takes_struct(struct planner *planner, Dwarf_Die *function)
{
	Dwarf_Die structure;

	for_each_child(die, function) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_formal_parameter && points_to_struct(planner, &die, &structure))
			return plan_struct(planner, &structure) ?: 1;
		/* Parameters come first, so skip the many DIEs of the body. */
		if (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block)
			break;
	}
	return 0;
}

static int add_function(struct planner *planner, struct dwarf_query *query, Dwarf_Die *function)
{
	struct probe_scope scope = { die_entry_pc(function), &planner->file->symbols.at[query->id],
				     *function };
	int takes = planner->request->structure ? takes_struct(planner, function) : 1;

	if (takes < 0 || (!takes && !is_root(planner, query)))
		return takes;
	add_point(planner, query);
	add_arguments(planner, &scope);
	add_result(planner, &scope);
	return 0;
}

static int query_cmp(const void *address, const void *query)
{
	return CMP(*(const u64 *)address, ((const struct dwarf_query *)query)->address);
}

static int plan_unit(struct planner *planner, Dwarf_Die *unit, query_list *queries)
{
	for_each_child(die, unit) {
		u64 entry = dwarf_tag(&die) == DW_TAG_subprogram ? die_entry_pc(&die) : 0;
		const struct elf_symbol *symbol = debug_file_symbol_for_entry(planner->file, entry);
		struct dwarf_query *query =
			symbol && queries->nr ? bsearch(&symbol->address, queries->at, queries->nr,
							sizeof(*query), query_cmp) :
						NULL;

		if (query && query->id != NONE && add_function(planner, query, &die))
			return -1;
	}
	return 0;
}

static int offset_cmp(const void *left, const void *right)
{
	return CMP(*(const Dwarf_Off *)left, *(const Dwarf_Off *)right);
}

/* Visits each unit that has a chosen function once, in the order of the file. */
static int plan_units(struct planner *planner, query_list *queries)
{
	__autofree VEC(Dwarf_Off) units = {};
	Dwarf_Die die;

	vec_for_each(query, queries)
		if (query->id != NONE)
			vec_push(&units, planner_unit_at(planner, query->address));
	vec_sort(&units, offset_cmp);
	vec_for_each(unit, &units) {
		if (*unit == NO_UNIT || (unit > units.at && *unit == unit[-1]))
			continue;
		if (unit_root_die(planner->file->dwarf, *unit, &die) &&
		    plan_unit(planner, &die, queries))
			return -1;
	}
	return 0;
}

static int plan_from_btf(struct planner *planner, query_list *queries)
{
	__cleanup(memory_unit_close) struct memory_unit unit = {};
	__autofree index_list symbols = {};

	vec_for_each(query, queries)
		if (query->id != NONE)
			vec_push(&symbols, query->id);
	return planner_open_btf(planner, &symbols, &unit) ?
		       plan_unit(planner, &unit.root, queries) :
		       0;
}

int plan_calls(struct planner *planner)
{
	__cleanup(queries_free) query_list queries = choose_functions(planner);
	int err = (planner->file->dwarf ? plan_units : plan_from_btf)(planner, &queries);

	/*
	 * The remaining functions have no DIE: they are assembly, were merged with an identical
	 * function, or have no type in BTF.
	 */
	vec_for_each(query, &queries)
		if (query->id != NONE && (!planner->request->structure || is_root(planner, query)))
			add_point(planner, query);
	return err;
}
