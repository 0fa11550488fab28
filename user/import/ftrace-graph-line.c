// SPDX-License-Identifier: GPL-2.0-only
/*
 * The layout is that of kernel/trace/trace_functions_graph.c. Every column is optional:
 *
 *   127.035559 |   0)   bash-236   |  d..1. | + 25.098 us   |    mutex_unlock();
 */
#include "import/ftrace-graph-line.h"
#include "input/scan.h"

/* The kernel prints up to seven arbitrary characters of a task's name, and then a dash. */
#define TASK_NAME_LEN 8

static const char *scan_task(const char *text, const char *pattern, struct ftrace_task *task)
{
	text = scan_blanks(text);
	for (size_t i = text ? strnlen(text, TASK_NAME_LEN) : 0; i--;) {
		u64 pid;
		const char *rest = text[i] == '-' ? scan(text + i, pattern, &pid) : NULL;

		if (rest) {
			*task = (struct ftrace_task){ pid, { text, i } };
			return rest;
		}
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

static const char *skip_duration(const char *text, struct fgraph_line *parsed)
{
	const char *at = scan_blanks(text), *rest;
	u64 billionths;

	if (*at && strchr("+!#*@$", *at))
		at++;
	rest = scan(at, " %f us |", &billionths);
	parsed->has_duration = rest;
	parsed->duration_ns = rest ? billionths / 1000000 : 0;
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
	text = scan_task(text, "-%d |", &columns->task) ?: text;
	/* The bar after the flags came with Linux 5.0. */
	rest = scan_flags(scan_blanks(text), columns);
	if (rest && *scan_blanks(rest) != '[')
		text = scan(rest, " |", NULL) ?: rest;
	else if (rest)
		columns->has_context = false;
	return skip_duration(text, parsed);
}

static u32 column_of(const char *line, u32 indent, const char *at)
{
	if (!memchr(line, '\t', at - line))
		return indent + (at - line);
	for (; line < at; line++)
		indent = next_column(indent, *line);
	return indent;
}

static const char *scan_result(const char *text, u64 *result)
{
	const char *rest = scan(text, "-%d", result);

	if (rest)
		*result = -*result;
	return rest ?: scan(text, "0x%x", result) ?: scan(text, "%d", result);
}

/*
 * Parses what may follow a call or a return. The caller is "<-SYMBOL". The result is "= VALUE" up
 * to Linux 6.12, and "ret=VALUE" later and in trace-cmd. Both count only if their comment or
 * parenthesis is closed, since the line may be cut off.
 */
static void parse_remarks(const char *text, struct fgraph_line *parsed)
{
	const char *arrow, *equals;

	if (!text[0] || !text[1])
		return;
	arrow = strstr(text, "<-");
	if (arrow && strstr(arrow, "*/"))
		scan_symbol(arrow + strlen("<-"), &parsed->caller);
	equals = strrchr(text, '=');
	text = scan_result(scan(equals, "= ", NULL), &parsed->result);
	parsed->has_result = scan(text, " */", NULL) || scan_char(text, ')');
}

/* Parses "NAME(ARGUMENTS) {" or "NAME(ARGUMENTS);". trace-cmd puts the caller before the brace. */
static bool parse_call(const char *text, struct fgraph_line *parsed)
{
	text = scan_char(scan_symbol(text, &parsed->function), '(');
	for (; text && (text = strchr(text, ')')); text++) {
		parsed->kind = text[1] == ';' ? FGRAPH_LEAF : FGRAPH_ENTRY;
		if (text[1] == ';' || scan(text, ")~{", NULL) ||
		    scan(text, ")~/*~<-%w~*/~{", NULL)) {
			parse_remarks(text + 1, parsed);
			return true;
		}
	}
	return false;
}

static bool parse_exit(const char *text, struct fgraph_line *parsed)
{
	const char *comment = scan(text, "} /* ", NULL);

	parsed->kind = FGRAPH_EXIT;
	parsed->function = (struct symbol_text){};
	parse_remarks(text, parsed);
	if (comment)
		return scan_symbol(comment, &parsed->function) && strstr(comment, "*/");
	return scan(text, "}$", NULL) || scan(text, "} (", NULL);
}

static bool parse_switch(const char *text, struct fgraph_line *parsed)
{
	parsed->kind = FGRAPH_SWITCH;
	return parsed->columns.has_cpu &&
	       scan_task(scan_task(text, "-%d =>", &parsed->columns.task), "-%d$", &parsed->next);
}

/* The caller sets @parsed->columns to those that trace-cmd printed, or to NO_COLUMNS. */
bool parse_fgraph_line(const char *line, u32 indent, struct fgraph_line *parsed)
{
	const char *margin = parsed->columns.has_cpu ? skip_duration(line, parsed) :
						       skip_columns(line, parsed);
	const char *text = scan_blanks(margin);

	parsed->indent = column_of(line, indent, text);
	if (margin != line)
		parsed->indent -= column_of(line, indent, margin);
	if (*text == '}')
		return parse_exit(text, parsed);
	if (parse_call(text, parsed) || parse_switch(text, parsed))
		return true;
	parsed->kind = FGRAPH_INTERRUPT;
	if (skip_prefix(text, "==========>"))
		return true;
	parsed->kind = skip_prefix(text, "/*") ? FGRAPH_EVENT : FGRAPH_SEPARATOR;
	if (parsed->kind == FGRAPH_EVENT)
		return margin != line || strstr(text, "*/");
	return skip_prefix(text, "<==========") ||
	       scan(text, "------------------------------------------$", NULL) ||
	       scan(text, "(Overruns: %d)$", NULL);
}

/* Returns what follows @name, such as "depth=", among the fields of @text; or NULL. */
static const char *find_field(const char *text, const char *name)
{
	const char *field = strstr(text, name);

	return field ? field + strlen(name) : NULL;
}

/* Only older versions of trace-cmd put "0x" before the number. */
static bool find_hex(const char *text, const char *name, u64 *number)
{
	text = find_field(text, name);
	return scan(scan(text, "0x", NULL) ?: text, "%x", number);
}

/* Parses an entry or an exit of trace-cmd report -R: "func=FUNCTION depth=1 ...". */
bool parse_fgraph_fields(const char *text, enum fgraph_kind kind, struct fgraph_line *parsed)
{
	u64 depth, from, to;

	if (!scan_symbol(scan(text, " func=", NULL), &parsed->function) ||
	    !scan(find_field(text, "depth="), "%d", &depth))
		return false;
	parsed->kind = kind;
	parsed->is_raw = true;
	parsed->indent = FGRAPH_INDENT * (MIN(depth, MAX_DEPTH) + 1);
	parsed->has_duration = find_hex(text, "calltime=", &from) &&
			       find_hex(text, "rettime=", &to) && from <= to;
	parsed->duration_ns = parsed->has_duration ? to - from : 0;
	parsed->has_result = find_hex(text, "retval=", &parsed->result);
	scan_symbol(find_field(text, "retaddr="), &parsed->caller);
	return true;
}
