// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parses a line of function_graph (kernel/trace/trace_functions_graph.c). Every column is
 * optional:
 *
 *   127.035559 |   0)   bash-236   |  d..1. | + 25.098 us   |    mutex_unlock();
 */
#include "import/ftrace-graph.h"
#include "input/scan.h"

/* The kernel prints up to seven arbitrary characters of a task's name, and then a dash. */
#define TASK_NAME_LEN 8

static const char *scan_task(const char *text, const char *pattern, u64 *pid)
{
	text = scan_blanks(text);
	for (size_t i = text ? strnlen(text, TASK_NAME_LEN) : 0; i--;) {
		const char *rest = text[i] == '-' ? scan(text + i, pattern, pid) : NULL;

		if (rest)
			return rest;
	}
	return NULL;
}

static const char *skip_time(const char *text, struct ftrace_columns *columns)
{
	const char *rest = scan(text, "%f |", &columns->ns);
	u64 us;

	columns->has_time = rest;
	text = rest ?: text;
	/* A relative time looks like a long duration, but more columns follow it. */
	rest = scan(text, " %d us |", &us);
	if (!rest || !strpbrk(rest, "|)") || strcspn(rest, "|)") > strcspn(rest, "(}"))
		return text;
	if (!columns->has_time)
		columns->ns = MIN(us, INT64_MAX / 1000) * 1000;
	columns->has_time = true;
	return rest;
}

static const char *skip_duration(const char *text, u64 *ns)
{
	const char *at = scan_blanks(text), *rest;

	if (*at && strchr("+!#*@$", *at))
		at++;
	rest = scan(at, " %f us |", ns);
	*ns = rest ? *ns / 1000000 : 0;
	return rest ?: scan(text, " |", NULL) ?: text;
}

/* Returns what follows the last column. */
static const char *skip_columns(const char *text, struct fgraph_line *parsed)
{
	struct ftrace_columns *columns = &parsed->columns;
	const char *rest;
	u64 number;

	text = skip_time(text, columns);
	if ((rest = scan(text, " %d)", &number)) && number < KMAG_CPUS_MAX) {
		columns->cpu = number;
		columns->has_cpu = true;
		text = rest;
	}
	if ((rest = scan_task(text, "-%d |", &number))) {
		columns->pid = number;
		text = rest;
	}
	/* The bar after the flags came with Linux 5.0. */
	rest = scan_flags(scan_blanks(text), columns);
	if (rest && *scan_blanks(rest) != '[')
		text = scan(rest, " |", NULL) ?: rest;
	else if (rest)
		columns->has_context = false;
	return skip_duration(text, &parsed->duration_ns);
}

static u32 column_of(const char *line, u32 indent, const char *at)
{
	if (!memchr(line, '\t', at - line))
		return indent + (at - line);
	for (; line < at; line++)
		indent = next_column(indent, *line);
	return indent;
}

/* Parses "NAME(ARGUMENTS) {" or "NAME(ARGUMENTS);". A comment may follow. */
static bool parse_call(const char *text, struct fgraph_line *parsed)
{
	text = scan_char(scan_symbol(text, &parsed->function), '(');
	for (; text && (text = strchr(text, ')')); text++) {
		parsed->kind = text[1] == ';' ? FGRAPH_LEAF : FGRAPH_ENTRY;
		if (text[1] == ';' || scan(text, ")~{", NULL))
			return true;
	}
	return false;
}

static bool parse_exit(const char *text, struct fgraph_line *parsed)
{
	const char *comment = scan(text, "} /* ", NULL);

	parsed->kind = FGRAPH_EXIT;
	if (comment)
		return scan_symbol(comment, &parsed->function) && strstr(comment, "*/");
	return scan(text, "}$", NULL) || scan(text, "} (", NULL);
}

static bool parse_switch(const char *text, struct fgraph_line *parsed)
{
	parsed->kind = FGRAPH_SWITCH;
	return parsed->columns.has_cpu && scan_task(scan_task(text, "-%d =>", &parsed->columns.pid),
						    "-%d$", &parsed->next_pid);
}

/* The caller sets @parsed->columns to those that trace-cmd printed, or to NO_COLUMNS. */
bool parse_fgraph_line(const char *line, u32 indent, struct fgraph_line *parsed)
{
	const char *margin = parsed->columns.has_cpu ? skip_duration(line, &parsed->duration_ns) :
						       skip_columns(line, parsed);
	const char *text = scan_blanks(margin);

	parsed->indent = column_of(line, indent, text);
	if (margin != line)
		parsed->indent -= column_of(line, indent, margin);
	if (*text == '}')
		return parse_exit(text, parsed);
	if (parse_call(text, parsed) || parse_switch(text, parsed))
		return true;
	parsed->kind = skip_prefix(text, "/*") ? FGRAPH_EVENT : FGRAPH_SEPARATOR;
	if (parsed->kind == FGRAPH_EVENT)
		return margin != line || strstr(text, "*/");
	return skip_prefix(text, "==========>") || skip_prefix(text, "<==========") ||
	       scan(text, "------------------------------------------$", NULL) ||
	       scan(text, "(Overruns: %d)$", NULL);
}
