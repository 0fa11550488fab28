// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "debuginfo/function-end.h"

/* Each branch of an #if may open or close the same block, so only the first branch counts. */
static void take_directive(struct end_finder *finder, const char *word)
{
	if (!finder->skipped_ifs)
		finder->skipped_ifs = skip_prefix(word, "el") != NULL;
	else if (skip_prefix(word, "if"))
		finder->skipped_ifs++;
	else if (skip_prefix(word, "endif"))
		finder->skipped_ifs--;
}

/* Returns the closing quote of the literal at @quote, or @quote if the line has none. */
static const char *end_of_literal(const char *quote)
{
	for (const char *at = quote + 1; *at; at++) {
		if (*at == *quote)
			return at;
		at += *at == '\\' && at[1];
	}
	return quote;
}

/* Returns false if the character @c, which is code, ends the definition. */
static bool take_code(struct end_finder *finder, char c)
{
	if (strchr("([{", c)) {
		finder->in_body |= c == '{' && !finder->depth;
		finder->depth++;
	} else if (strchr(")]}", c) && finder->depth) {
		finder->has_parameters |= !--finder->depth;
	}
	if (finder->depth)
		return true;
	return finder->in_body ? finder->body_has_own_line : c != ';';
}

static bool take_line(struct end_finder *finder, const char *line)
{
	for (const char *at = line; *at; at++) {
		if (finder->in_comment) {
			finder->in_comment = !skip_prefix(at, "*/");
			at += !finder->in_comment;
		} else if (skip_prefix(at, "/*")) {
			finder->in_comment = true;
			at++;
		} else if (skip_prefix(at, "//")) {
			break;
		} else if (*at == '"' || *at == '\'') {
			at = end_of_literal(at);
		} else if (!isspace((unsigned char)*at)) {
			finder->length = finder->nr_lines;
			if (!take_code(finder, *at))
				return false;
		}
	}
	return true;
}

/*
 * A macro such as BUFFER_FNS(Dirty, dirty) defines functions with no body and no semicolon. It is
 * over when a new definition starts. An annotation such as __acquires(lock) starts none.
 */
static bool starts_next_definition(const struct end_finder *finder, const char *line)
{
	return finder->has_parameters && !finder->depth && !finder->in_body &&
	       !finder->in_comment &&
	       (isalpha((unsigned char)*line) ||
		(*line == '_' && !skip_prefix(line, "__acquires") &&
		 !skip_prefix(line, "__releases") && !skip_prefix(line, "__must_hold")));
}

bool end_finder_feed(struct end_finder *finder, const char *line)
{
	const char *text = line + strspn(line, " \t");

	finder->nr_lines++;
	if (finder->is_assembly) {
		finder->length = finder->nr_lines;
		return !skip_prefix(text, "SYM_FUNC_END") && !skip_prefix(text, "SYM_CODE_END");
	}
	/* In the kernel's style this is the end, whatever macros have done to the count. */
	if (finder->in_body && *line == '}' && !finder->in_comment) {
		finder->length = finder->nr_lines;
		return false;
	}
	if (*text == '#' && !finder->in_comment) {
		take_directive(finder, text + 1 + strspn(text + 1, " \t"));
		return true;
	}
	if (finder->skipped_ifs)
		return true;
	if (starts_next_definition(finder, line))
		return false;
	if (!finder->in_body && !finder->depth)
		finder->body_has_own_line = *line == '{' && !line[1 + strspn(line + 1, " \t\r\n")];
	return take_line(finder, line);
}
