// SPDX-License-Identifier: GPL-2.0-only
#include "report/listing.h"
#include "report/patch-coverage.h"
#include "report/patch-fit.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* clang-format off */
static const struct column patch_columns[] = {
	{ "calls", COLUMN_COUNT }, { "function" }, { "file" }, { "line", COLUMN_NUMBER },
	{ "status" }, { "callee" }, { "note" }, {},
};
/* clang-format on */

struct patch_row {
	enum cover_status status;
	u64 calls;
	const char *function;
	struct position at;
	const char *callee; /* NULL in the row of a function */
	const char *note;
};

struct patch_judge {
	struct patch_coverage *result;
	const struct coverage *coverage;
	const struct selection *selection;
	struct keymap listed; /* the functions that have a row */

	const struct patched_file *file;
	struct fitted_file fit;
};

static void add_row(struct patch_judge *p, struct patch_row row)
{
	if (row.function)
		(row.callee ? &p->result->calls : &p->result->functions)->nr[row.status]++;
	vec_push(&p->result->table.rows,
		 { .cells = { cover_calls_cell(row.status, row.calls), text_cell(row.function),
			      text_cell(row.at.file), nonzero_cell(row.at.line),
			      text_cell(cover_status_names[row.status]), text_cell(row.callee),
			      text_cell(row.note) } });
}

static bool adds_code(const struct patch_line *line)
{
	return line->is_added && is_code_text(line->text);
}

static bool is_change(const struct patch_line *line)
{
	return adds_code(line) || line->follows_removal;
}

/* What is removed just before a function's first line is no part of it. */
static const struct definition *changed_by(const struct patch_judge *p, u32 index)
{
	const struct patch_line *line = &p->file->lines.at[index];
	const struct definition *owner = p->fit.owners[index];

	if (!owner || !is_change(line))
		return NULL;
	return adds_code(line) || line->number > owner->first_line ? owner : NULL;
}

static bool goes_on(const struct patch_line *line)
{
	return line->text && (has_suffix(line->text, ",") || has_suffix(line->text, "("));
}

/* Is line @number changed, or a later line of the arguments that start on it? */
static bool has_changed_call(const struct patched_file *file, u32 number)
{
	bool in_arguments = false;

	vec_for_each(line, &file->lines) {
		if (line->number != number)
			continue;
		if (adds_code(line) || (in_arguments && line->follows_removal))
			return true;
		in_arguments = goes_on(line);
		number += in_arguments;
	}
	return false;
}

static bool is_added_by_compiler(const char *callee)
{
	static const char *const globs[] = { "__asan_*",       "__hwasan_*",
					     "__msan_*",       "__tsan_*",
					     "__ubsan_*",      "__sanitizer_*",
					     "*fortify_panic", "stackleak_track_stack" };

	return callee && matches_any(globs, ARRAY_SIZE(globs), callee);
}

/* Why the line may have been reached, though @call has no count; or NULL. */
static const char *call_doubt(const struct listed_call *call)
{
	if (call->inlined) /* it may have run without making its own calls */
		return "inlined";
	if (call->is_to_part)
		return "partly inlined";
	if (call->kinds & EDGE_STATIC)
		return "a static call, which may be patched out";
	if (call->fate != CALL_UNKNOWN)
		return NULL;
	return call->kinds & EDGE_TAIL ? "a tail call, which is not counted here" : "not counted";
}

static struct patch_row call_row(const struct listed_call *call, bool in_idle_code)
{
	struct patch_row row = { COVER_UNKNOWN, .at = call->at,
				 .callee = call->callee ?: "(pointer)" };

	if (call->fate == CALL_COUNTED) {
		row.status = COVER_RAN;
		row.calls = call->weight;
		row.note = call->inlined ? internf("in %s", call->inlined) : NULL;
		return row;
	}
	row.callee = call->inlined ?: row.callee;
	row.note = in_idle_code ? NULL : call_doubt(call);
	row.status = row.note ? COVER_UNKNOWN : COVER_MISSED;
	return row;
}

static bool is_selected(const struct patch_judge *p, const struct covered_function *function)
{
	struct function_id id = { function->name, function->modules.at[0], function->defined.file };

	return selection_has_function(p->selection, id) &&
	       !function_id_matches(&p->selection->hide, id);
}

static void add_function_row(struct patch_judge *p, struct patch_row row)
{
	u32 nr = p->listed.keys.nr;

	if (keymap_add(&p->listed, KEY(KEY_PTR(row.function), KEY_PTR(row.at.file))) == nr)
		add_row(p, row);
}

/* An inlined function is never missed, but the functions that hold its code can be. */
static void add_idle_hosts(struct patch_judge *p, const struct covered_function *function)
{
	const char *note = internf("has %s inlined", function->name);

	vec_for_each(id, &function->hosts) {
		const struct node *host = &p->coverage->view->graph->nodes.at[*id];

		add_function_row(p, (struct patch_row){ COVER_MISSED, 0, host->name, host->defined,
							.note = note });
	}
}

/* Of the functions that one macro defines, the one that best shows whether its text ran. */
static const struct covered_function *representative(const struct coverage *coverage,
						     const struct definition *definition)
{
	const struct covered_function *best = NULL;
	u64 best_rank = 0;

	for (u32 i = 0; i < definition->nr; i++) {
		const struct covered_function *function = &definition->functions[i];
		u64 rank = function->calls			? 4 + function->calls :
			   function->was_seen			? 4 :
			   !cannot_have_run(coverage, function) ? 3 :
			   function->status == COVER_MISSED	? 2 :
								  1;

		/* Of equals the last by name, which is __x64_sys_f and not __ia32_sys_f. */
		if (rank >= best_rank) {
			best = function;
			best_rank = rank;
		}
	}
	return best;
}

/* The listings of all functions of @definition. */
static listing_list list_definition(const struct patch_judge *p,
				    const struct definition *definition)
{
	__autofree string_list patterns = {};

	for (u32 i = 0; i < definition->nr; i++)
		vec_push(&patterns, internf("%s@%s", definition->functions[i].name, p->fit.path));
	return list_calls(p->coverage->view, &patterns, p->coverage->is_idle);
}

static bool has_counted_call(const listing_list *listings)
{
	vec_for_each(listing, listings)
		vec_for_each(call, &listing->lines)
			if (call->fate == CALL_COUNTED)
				return true;
	return false;
}

static bool can_miss_calls(const struct coverage *coverage, const struct covered_function *function)
{
	return coverage->can_miss && function->doubt != DOUBT_INIT &&
	       function->doubt != DOUBT_MAYBE_UNHOOKED;
}

/* The compiler may emit a call through a pointer twice. It has run if either copy has. */
static bool has_counted_twin(const struct listing *listing, const struct listed_call *call)
{
	vec_for_each(other, &listing->lines)
		if (!call->callee && other->fate == CALL_COUNTED &&
		    other->kinds & (EDGE_INDIRECT | EDGE_STATIC) && other->at.line == call->at.line)
			return true;
	return false;
}

static void add_calls(struct patch_judge *p, const struct definition *definition,
		      const struct covered_function *function, const struct listing *listing)
{
	bool is_idle = cannot_have_run(p->coverage, function);

	vec_for_each(call, &listing->lines) {
		struct patch_row row = call_row(call, is_idle);
		/* The functions that one macro defines call each other on its first line. */
		bool is_glue = definition->nr > 1 && call->inlined &&
			       call->at.line == definition->first_line;

		if (call->at.file != p->fit.path || !has_changed_call(p->file, call->at.line) ||
		    is_glue || is_added_by_compiler(call->callee) ||
		    has_counted_twin(listing, call))
			continue;
		if (row.status == COVER_MISSED && !can_miss_calls(p->coverage, function))
			row.status = COVER_UNKNOWN;
		row.function = function->name;
		add_row(p, row);
	}
}

static void add_function(struct patch_judge *p, const struct definition *definition)
{
	const struct covered_function *function = representative(p->coverage, definition);
	__cleanup(listings_free) listing_list listings = {};
	struct patch_row row = { function->status, function->calls, function->name,
				 function->defined, .note = cover_note(p->coverage, function) };

	if (!is_selected(p, function))
		return;
	listings = list_definition(p, definition);
	if (function->was_seen || has_counted_call(&listings))
		row.status = COVER_RAN;
	add_function_row(p, row);
	vec_for_each(listing, &listings)
		add_calls(p, definition, function, listing);
	if (function->status != COVER_MISSED && cannot_have_run(p->coverage, function))
		add_idle_hosts(p, function);
}

static void add_other(struct patch_judge *p, u32 line, const char *note)
{
	const char *path = p->fit.path ?: p->file->path;

	if (!p->selection->functions.nr &&
	    (!p->selection->paths.nr || path_matches(&p->selection->paths, path)))
		add_row(p, (struct patch_row){ COVER_UNKNOWN, .at = { path, line }, .note = note });
}

static void add_changes(struct patch_judge *p)
{
	const struct definition *last = NULL;
	bool is_outside = false;

	for (u32 i = 0; i < p->file->lines.nr; i++) {
		const struct patch_line *line = &p->file->lines.at[i];
		const struct definition *changed = changed_by(p, i);

		if (changed && changed != last)
			add_function(p, changed);
		if (!changed && is_change(line) && !is_outside)
			add_other(p, line->number, "in no function that was compiled");
		last = changed ?: last;
		is_outside = !changed && (is_change(line) || (is_outside && line->is_added));
	}
}

static bool is_source(const struct patched_file *file)
{
	static const char *const globs[] = { "*.[chS]", "*.rs" };

	return !file->is_deleted && matches_any(globs, ARRAY_SIZE(globs), file->path);
}

static bool changes_code(const struct patched_file *file)
{
	vec_for_each(line, &file->lines)
		if (is_change(line))
			return is_source(file);
	return false;
}

/* Returns the paths of the files whose code @patch changes, and adds the rest to @others. */
string_list patch_sources(const struct patch *patch, string_list *others)
{
	string_list sources = {};

	vec_for_each(file, &patch->files)
		add_once(changes_code(file) ? &sources : others, file->path);
	return sources;
}

static int add_file(struct patch_judge *p, bool *has_code)
{
	const char *missing = p->coverage->survey.missing;

	if (fit_patched_file(&p->fit, p->file, p->coverage))
		return -1;
	if (!p->fit.path && missing && has_suffix(p->file->path, ".c"))
		return fail("%s is in none of the debug files, and there is %s", p->file->path,
			    missing);
	if (p->fit.path)
		add_changes(p);
	else
		add_other(p, 0, "no function of this file is in the debug files");
	*has_code |= p->fit.path != NULL;
	return 0;
}

/* @coverage is loaded for patch_sources(). The caller frees @result, also after a failure. */
int cover_patch(struct patch_coverage *result, const struct patch *patch,
		const struct coverage *coverage, const struct selection *selection)
{
	struct patch_judge p = { result, coverage, selection };
	const char *c_file = NULL;
	bool has_code = false;
	int err = 0;

	*result = (struct patch_coverage){ { patch_columns } };
	vec_for_each(file, &patch->files) {
		if (err || !changes_code(file))
			continue;
		p.file = file;
		err = add_file(&p, &has_code);
		fitted_file_free(&p.fit);
		if (has_suffix(file->path, ".c"))
			c_file = c_file ?: file->path;
	}
	keymap_free(&p.listed);
	/* A check that has looked at nothing must not pass. */
	if (!err && c_file && !has_code)
		return fail(
			"the debug files have no code of %s, nor of the patch's other files; record a build that has it, and for a module give --module NAME and --debug-dir DIR",
			c_file);
	return err;
}

void patch_coverage_free(struct patch_coverage *result)
{
	vec_free(&result->table.rows);
}
