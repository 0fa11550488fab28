// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "debuginfo/source-text.h"
#include "report/patch-fit.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

#define MAX_FILES_NAMED 3
#define SHORTEST_CUT_HEADING 39

#define misfit(file, fmt, ...)                                                        \
	fail("the patch does not fit the code that was recorded: in %s, " fmt         \
	     "; record a build that has this patch, and no later change to the file", \
	     (file)->path, ##__VA_ARGS__)

/* How many of their last components the paths have in common. */
static u32 common_tail(const char *a, const char *b)
{
	u32 nr = 0;

	for (; streq(path_base(a), path_base(b)); a = path_dir(a), b = path_dir(b)) {
		nr++;
		if (path_base(a) <= a + 1 || path_base(b) <= b + 1)
			break;
	}
	return nr;
}

/*
 * How well the debug files' @built stands for the patch's @path, or 0. A patch may start in a
 * directory above or below the tree's root. A module from outside the tree may have been built
 * anywhere, so there the file's name is enough.
 */
static u32 path_score(const char *path, const char *built)
{
	bool is_outside = strchr("/~", *built) || !strchr(built, '/');
	u32 common = common_tail(path, built);

	if (path == built)
		return UINT32_MAX;
	if (!common || !(is_outside || has_suffix(path, internf("/%s", built)) ||
			 has_suffix(built, internf("/%s", path))))
		return 0;
	return 2 * common + is_outside;
}

static int find_path(struct fitted_file *fit, const char *path, const struct coverage *coverage)
{
	__autofree string_list best = {};
	const char *scored = NULL;
	u32 most = 1;

	vec_for_each(function, &coverage->functions) {
		u32 score;

		if (function->defined.file == scored)
			continue;
		scored = function->defined.file;
		score = path_score(path, scored);
		if (score > most)
			best.nr = 0;
		if (score >= most)
			add_once(&best, scored);
		most = MAX(most, score);
	}
	if (best.nr > 1)
		return fail(
			"the patch's %s may be any of %s; make the patch from the top of the tree, or give --module",
			path, join_some(&best, ", ", MAX_FILES_NAMED));
	fit->path = best.nr ? best.at[0] : NULL;
	return 0;
}

/* Returns the last definition that starts at or before @line, or NULL. */
static struct definition *definition_before(const struct fitted_file *fit, u32 line)
{
	u32 nr = partition_point(i, fit->definitions.nr, fit->definitions.at[i].first_line <= line);

	return nr ? &fit->definitions.at[nr - 1] : NULL;
}

/* DWARF says where a function starts. It goes on at least to the last line that has code. */
static void find_definitions(struct fitted_file *fit, const struct coverage *coverage)
{
	vec_for_each(function, &coverage->functions) {
		u32 line = function->defined.line;
		struct definition *last;

		if (function->defined.file != fit->path)
			continue;
		last = definition_before(fit, line);
		if (last && last->first_line == line)
			last->nr++;
		else
			vec_push(&fit->definitions, { function, 1, line, line });
	}
	vec_for_each(code, &coverage->survey.lines) {
		struct definition *owner =
			code->file == fit->path ? definition_before(fit, code->line) : NULL;

		if (owner)
			owner->last_line = MAX(owner->last_line, code->line);
	}
}

/* Is the hunk's @heading the first line of a function of @definition? */
static bool heading_names(const char *heading, const struct definition *definition)
{
	for (u32 i = 0; heading && i < definition->nr; i++) {
		const char *at = strstr(heading, internf("%s(", definition->functions[i].name));

		if (at && (at == heading || strchr(" *", at[-1])))
			return true;
	}
	return false;
}

static bool may_start(const char *text, const struct definition *definition)
{
	for (u32 i = 0; i < definition->nr; i++)
		if (line_starts_function(text, definition->functions[i].name))
			return true;
	/* In assembly, DWARF starts a function at its first instruction. */
	if (definition->functions->doubt == DOUBT_UNHOOKABLE && *text == ' ')
		return true;
	/* A macro may define functions on any of its lines, and may be in lower case. */
	if (*text == ' ')
		return strchr(text, ')') && definition->first_line == definition->last_line;
	return (isalpha((unsigned char)*text) || *text == '_') && text[strcspn(text, " (")] == '(';
}

static int line_cmp(const void *number, const void *line)
{
	return CMP(*(const u32 *)number, ((const struct patch_line *)line)->number);
}

static const char *text_at(const struct patched_file *file, u32 number)
{
	const struct patch_line *line =
		file->lines.nr ?
			bsearch(&number, file->lines.at, file->lines.nr, sizeof(*line), line_cmp) :
			NULL;

	return line ? line->text : NULL;
}

/* Line numbers of another version would put the changes into the wrong functions. */
static int check_fit(const struct fitted_file *fit, const struct patched_file *file,
		     const struct coverage *coverage)
{
	vec_for_each(definition, &fit->definitions) {
		const char *text = text_at(file, definition->first_line);
		const char *name = definition->functions->name;

		if (text && !may_start(text, definition))
			return misfit(file, "line %u should start %s", definition->first_line,
				      name);
		vec_for_each(line, &file->lines)
			if (heading_names(line->heading, definition) &&
			    line->number < definition->first_line)
				return misfit(file, "line %u should be before %s", line->number,
					      name);
	}
	vec_for_each(line, &file->lines) {
		const struct definition *owner = definition_before(fit, line->number - 1);

		for (const struct definition *other = fit->definitions.at;
		     line->heading && owner && other && other < owner; other++)
			if (heading_names(line->heading, other) && line->number <= owner->last_line)
				return misfit(file, "line %u should be in %s, not in %s",
					      line->number, owner->functions->name,
					      other->functions->name);
	}
	vec_for_each(code, &coverage->survey.lines) {
		const char *text = code->file == fit->path ? text_at(file, code->line) : NULL;

		/* A line of code may start with "*" too. */
		if (text && !is_code_text(text) && text[strspn(text, " ")] != '*')
			return misfit(file, "line %u should have code", code->line);
	}
	return 0;
}

/* diff -p and git cut a long heading short, which may be within the name. */
static bool heading_may_name(const char *heading, const struct definition *definition)
{
	const char *word = heading ? strrchr(heading, ' ') : NULL;

	return heading_names(heading, definition) ||
	       (word && strlen(heading) >= SHORTEST_CUT_HEADING &&
		skip_prefix(definition->functions->name, word + strspn(word, " *")));
}

/* Does the hunk that starts with @line start in @definition, though after its last code? */
static bool starts_in_tail(const struct patch_line *line, const struct definition *definition)
{
	/* One line is too few to end a function and to start something else. */
	if (line->text && *line->text == ' ' && line->number <= definition->last_line + 2)
		return true;
	return heading_may_name(line->heading, definition);
}

/* In the kernel's style, little but braces, labels and directives starts in a body's first column. */
static bool may_be_in_body(const char *text)
{
	return strchr(" {}#", *text) || has_suffix(text, ":") || !is_code_text(text);
}

/* Past its last line of code, a function goes on until the patch shows its end. */
static void find_owners(struct fitted_file *fit, const struct patched_file *file)
{
	const struct definition *open = NULL;
	bool is_certain = false; /* a line shows that @open has not ended before the hunk */

	for (u32 i = 0; i < file->lines.nr; i++) {
		const struct patch_line *line = &file->lines.at[i];
		const struct definition *before = definition_before(fit, line->number);
		const char *text = line->text ?: "";

		if (!i || line[-1].number + 1 != line->number) {
			open = before && starts_in_tail(line, before) ? before : NULL;
			is_certain = false;
		}
		if (before && line->number <= before->last_line) {
			open = before;
			is_certain = true;
		} else if (!may_be_in_body(text) || (*text == '#' && !is_certain)) {
			open = NULL;
		}
		is_certain |= *text == ' ' && is_code_text(text);
		fit->owners[i] = is_certain ? open : NULL;
		/* A macro that defines a function on one line has no brace. */
		if (open && line->number >= open->last_line &&
		    (*text == '}' || (*text != ' ' && strpbrk(text, ";}"))))
			open = NULL;
	}
}

int fit_patched_file(struct fitted_file *fit, const struct patched_file *file,
		     const struct coverage *coverage)
{
	*fit = (struct fitted_file){ .owners = xcalloc(file->lines.nr, sizeof(*fit->owners)) };
	if (find_path(fit, file->path, coverage))
		return -1;
	if (!fit->path)
		return 0;
	find_definitions(fit, coverage);
	find_owners(fit, file);
	/* Macros and includes leave an assembly file's lines too loose to check. */
	return has_suffix(file->path, ".S") ? 0 : check_fit(fit, file, coverage);
}

void fitted_file_free(struct fitted_file *fit)
{
	vec_free(&fit->definitions);
	free(fit->owners);
}
