// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports ftrace's text, from tracefs, the console or trace-cmd. One file may mix the lines of
 * several tracers, events and stacks.
 */
#include "import/ftrace-function.h"
#include "import/ftrace-graph.h"
#include "import/ftrace-skim.h"
#include "import/importers.h"
#include "import/sample-events.h"
#include "import/stacks.h"
#include "input/scan.h"
#include "util/text.h"

#define DEEPEST_STACK "the deepest stack"
#define HOW_TO_RECORD \
	"use kmag record, trace-cmd record -p function, or: echo function > /sys/kernel/tracing/current_tracer"

enum stack_kind { NO_STACK, KERNEL_STACK, USER_STACK, DEEPEST };

struct ftrace_reader {
	struct import *import;
	struct function_tracer tracer;
	struct fgraph_reader fgraph;
	struct skimmer skimmer;
	enum stack_kind stack_kind; /* of the stack being read */
	struct ftrace_columns stack_columns;
	index_list depths; /* the Depth column of the stack tracer, for each frame */
	bool is_function_tracer; /* the header says "# tracer: function" */
	bool has_columns; /* its lines have had them, or its header names them */
	bool has_calls;
	u64 nr_events, nr_exits;
	u64 overwritten;
};

/*
 * Counts the stack tracer's deepest stack. A frame's Depth includes the frame itself, so it is the
 * stack in use when the next inner function is entered.
 */
static int count_deepest(struct ftrace_reader *ftrace)
{
	struct profile *profile = ftrace->import->profile;
	u32 id = stack_to_chain(ftrace->import, 0), *depths = ftrace->depths.at;

	for (u32 i = 1; i < ftrace->depths.nr; i++, id = profile->chains.at[id].parent) {
		u32 outer = i + 1 < ftrace->depths.nr ? depths[i + 1] : 0;
		struct chain chain = profile->chains.at[id];

		/* The innermost function is caught on entry, before it has a frame. */
		chain.stack = depths[i == 1 ? 0 : i];
		chain.gap = chain.stack - MIN(outer, chain.stack);
		profile_add_chain(profile, chain);
	}
	return stack_count(ftrace->import, SPAN(DEEPEST_STACK), (struct chain_count){ .calls = 1 });
}

/*
 * Uses the stack just read. After a call it is that call's chain. After an event it is a sample of
 * that event, and otherwise of none; but only in a trace without calls.
 */
static int end_stack(struct ftrace_reader *ftrace)
{
	struct cpu_context *latest = skim_cpu_context(&ftrace->skimmer, &ftrace->stack_columns);
	struct chain_count count = { .cpu = ftrace->stack_columns.cpu, .calls = 1 };
	struct import *import = ftrace->import;
	int err = 0;

	if (ftrace->stack_kind == DEEPEST && !ftrace->has_calls)
		err = count_deepest(ftrace);
	else if (ftrace->stack_kind == KERNEL_STACK && latest->is_call)
		tracer_add_stack(&ftrace->tracer, latest->edge);
	else if (ftrace->stack_kind == KERNEL_STACK && !ftrace->has_calls)
		err = stack_count(import, span_from(*latest->event ? latest->event : NO_EVENT),
				  count);
	*latest = (struct cpu_context){};
	ftrace->stack_kind = NO_STACK;
	import->task = NULL;
	import->stack.nr = ftrace->depths.nr = 0;
	return err;
}

/* At the first call, discards the samples read so far: a profile holds calls or samples. */
static void begin_calls(struct ftrace_reader *ftrace)
{
	if (!ftrace->has_calls)
		profile_free_chains(ftrace->import->profile);
	ftrace->has_calls = true;
}

/* Matches the "=>" that starts a stack frame. trace-cmd adds an address after the symbol. */
static const char *scan_frame(const char *line)
{
	return *line == '=' ? scan(line, "=> ", NULL) : NULL;
}

static int read_frame(struct ftrace_reader *ftrace, const char *text)
{
	struct symbol_text symbol;
	const char *rest = scan_symbol(text, &symbol);

	if (ftrace->stack_kind == USER_STACK || streq(text, "[FTRACE TRAMPOLINE]"))
		return LINE_READ;
	if (ftrace->stack_kind != KERNEL_STACK)
		return LINE_ODD;
	if (ftrace->import->lines->unterminated && !import_is_whole(ftrace->import, &symbol)) {
		ftrace->stack_kind = NO_STACK;
		return LINE_ODD;
	}
	if (!rest || (*rest && !scan(rest, "~(%x)$", NULL)))
		return LINE_ODD;
	return stack_push(ftrace->import, import_symbol(ftrace->import, &symbol));
}

/* Parses the stack tracer's "INDEX) DEPTH SIZE FUNCTION". */
static bool parse_depth(const char *line, u64 *numbers, struct symbol_text *symbol)
{
	return scan(scan_symbol(scan(line, "%d)~%d~%d~", numbers), symbol), "$", NULL) &&
	       numbers[1] <= INT32_MAX;
}

static int read_depth(struct ftrace_reader *ftrace, const u64 *numbers,
		      const struct symbol_text *symbol)
{
	if (ftrace->import->lines->unterminated && !symbol->has_size)
		return LINE_ODD;
	if ((ftrace->stack_kind != DEEPEST || !numbers[0]) && end_stack(ftrace))
		return -1;
	ftrace->stack_kind = DEEPEST;
	vec_push(&ftrace->depths, numbers[1]);
	return stack_push(ftrace->import, import_symbol(ftrace->import, symbol));
}

static void note_columns(struct ftrace_reader *ftrace, const struct ftrace_columns *columns)
{
	ftrace->import->knows_cpus |= columns->has_cpu;
	if (columns->has_time)
		import_time(ftrace->import, columns->ns);
}

static int read_fgraph_line(struct ftrace_reader *ftrace, const struct fgraph_line *parsed)
{
	if (parsed->kind <= FGRAPH_LEAF && !ftrace->has_calls) {
		begin_calls(ftrace);
		if (!parsed->columns.has_cpu && parsed->columns.task.pid == NO_PID)
			import_warn(
				ftrace->import,
				"the trace does not say which CPU or task ran, so callers are right only if one did; set the option funcgraph-cpu");
		if (parsed->is_raw && is_digit(*parsed->function.name.at))
			import_warn(
				ftrace->import,
				"this is a raw report, which names no functions; leave out -R of trace-cmd report, or give kmag the trace.dat");
	}
	ftrace->nr_events += parsed->kind == FGRAPH_EVENT;
	ftrace->nr_exits += parsed->kind == FGRAPH_EXIT;
	note_columns(ftrace, &parsed->columns);
	return fgraph_add_line(&ftrace->fgraph, parsed);
}

/*
 * Is a line with only the word @name a call? A function trace without columns and callers has such
 * lines. In any other, it is something that a person added, such as "...".
 */
static bool is_bare_call(const struct ftrace_reader *ftrace, struct span name)
{
	return ftrace->is_function_tracer && !ftrace->has_columns && !ftrace->tracer.has_callers &&
	       strspn(name.at, ".") < name.len;
}

/* Reads a function tracer's call. @body is all after the columns, and @text the call in it. */
static int read_call(struct ftrace_reader *ftrace, struct span body, const char *text,
		     const struct ftrace_columns *columns)
{
	struct ftrace_call call;
	struct cpu_context *latest;
	u32 task_count;

	if (!parse_call_line(text, &call))
		return LINE_ODD;
	if (!call.caller.name.len && !columns->has_cpu && text == body.at &&
	    !is_bare_call(ftrace, call.callee.name))
		return LINE_ODD;
	if (!call.caller.name.len && text == body.at && skip_prefix(text, "sys_") &&
	    strchr(text, '('))
		return LINE_ODD;
	if (ftrace->import->lines->unterminated && !tracer_is_whole(&ftrace->tracer, &call))
		return LINE_ODD;
	begin_calls(ftrace);
	if (import_check_count(ftrace->import, call.repeats ?: 1))
		return -1;
	latest = skim_cpu_context(&ftrace->skimmer, columns);
	latest->is_call = true;
	latest->edge = tracer_add(&ftrace->tracer, &call, columns);
	task_count = tracer_count_task(&ftrace->tracer, latest->edge, task_name(columns->task),
				       (s64)(call.repeats ?: 1));
	if (!call.repeats)
		skim_learn(&ftrace->skimmer, body, columns, latest->edge, task_count);
	return LINE_READ;
}

/*
 * Reads an event: "NAME: ...", a system call's entry or exit, or a latency tracer's wake-up. The
 * name of a trace_printk() is its caller's symbol.
 */
static int read_event(struct ftrace_reader *ftrace, const char *body,
		      const struct ftrace_columns *columns)
{
	struct cpu_context *latest = skim_cpu_context(&ftrace->skimmer, columns);
	size_t len = strcspn(body, ":( \t");
	struct symbol_text symbol;

	if (scan_char(scan_symbol(body, &symbol), ':'))
		len = MIN(len, symbol.name.len);
	else if (body[len] != ':' && !scan(body, "sys_%w~->", NULL) &&
		 !(skip_prefix(body, "sys_") && body[len] == '('))
		return LINE_ODD;
	*latest = (struct cpu_context){};
	memcpy(latest->event, body, MIN(len, sizeof(latest->event) - 1));
	ftrace->nr_events++;
	return LINE_READ;
}

static bool starts_stack(struct ftrace_reader *ftrace, const char *body,
			 const struct ftrace_columns *columns)
{
	if (scan(body, "<stack trace", NULL) || skip_prefix(body, "kernel_stack:"))
		ftrace->stack_kind = KERNEL_STACK;
	else if (scan(body, "<user stack trace", NULL) || skip_prefix(body, "user_stack:"))
		ftrace->stack_kind = USER_STACK;
	ftrace->stack_columns = *columns;
	if (ftrace->stack_kind == KERNEL_STACK)
		ftrace->import->task = task_name(columns->task);
	return ftrace->stack_kind != NO_STACK;
}

/* Reads @text, which follows the name of one of function_graph's events in trace-cmd's report. */
static int read_fgraph_event(struct ftrace_reader *ftrace, const char *text, bool is_exit,
			     const struct ftrace_columns *columns)
{
	struct fgraph_line parsed = { .columns = *columns };

	if (parse_fgraph_fields(text, is_exit ? FGRAPH_EXIT : FGRAPH_ENTRY, &parsed))
		return ftrace->import->lines->unterminated ? LINE_ODD :
							     read_fgraph_line(ftrace, &parsed);
	return parse_fgraph_line(text, 0, &parsed) ? read_fgraph_line(ftrace, &parsed) : LINE_ODD;
}

/* Reads what follows the columns. trace-cmd adds the event's name, and may add "(+DELAY)". */
static int read_body(struct ftrace_reader *ftrace, struct span body,
		     const struct ftrace_columns *columns)
{
	const char *text = scan(body.at, "(+%d) ", NULL) ?: body.at, *rest;
	int verdict;

	if ((rest = scan(text, "function: ", NULL) ?: scan(text, "func_repeats: ", NULL)))
		return read_call(ftrace, body, rest, columns);
	if ((rest = scan(text, "funcgraph_%a:", NULL) ?: scan(text, "fgraph_retaddr_entry:", NULL)))
		return read_fgraph_event(ftrace, rest, skip_prefix(text, "funcgraph_exit"),
					 columns);
	if (starts_stack(ftrace, text, columns))
		return LINE_READ;
	verdict = read_call(ftrace, body, text, columns);
	return verdict == LINE_ODD && columns->has_cpu ? read_event(ftrace, text, columns) :
							 verdict;
}

static void note_overwritten(struct ftrace_reader *ftrace, u64 kept, u64 written)
{
	if (written > kept)
		ftrace->overwritten =
			MIN(ftrace->overwritten + MIN(written - kept, MAX_CALLS), MAX_CALLS);
}

static int read_comment(struct ftrace_reader *ftrace, const char *line)
{
	const char *release = scan(line, "# %w latency trace %w on~", NULL);
	u64 n[3];

	if (release)
		import_kernel(ftrace->import, (struct span){ release, strcspn(release, " \t") });
	else if (scan(line, "# tracer:", NULL))
		ftrace->is_function_tracer = scan(line, "# tracer: function$", NULL);
	else if (scan(line, "#~TASK-PID", NULL))
		ftrace->has_columns = true;
	else if (scan(line, "# entries-in-buffer/entries-written: %d/%d", n))
		note_overwritten(ftrace, n[0], n[1]);
	else if (scan(line, "# latency: %d us, #%d/%d", n))
		note_overwritten(ftrace, n[1], n[2]);
	else if (scan(line, "##### CPU %d buffer started", NULL) && !ftrace->overwritten)
		import_warn(ftrace->import,
			    "older events were overwritten; the trace does not say how many");
	else if (scan(line, "# WARNING: FUNCTION TRACING IS CORRUPTED", NULL))
		import_warn(ftrace->import, "the kernel says that function events may be missing");
	return LINE_COMMENT;
}

static int read_loss(struct ftrace_reader *ftrace, const char *line)
{
	u64 n[2];

	if (scan(line, "CPU:%d [LOST %d EVENTS]$", n) ||
	    scan(line, "CPU:%d [%d EVENTS DROPPED]$", n))
		return fgraph_add_loss(&ftrace->fgraph) ?: import_loss(ftrace->import, n[0], n[1]);
	if (!scan(line, "CPU:%d [LOST EVENTS]$", n) && !scan(line, "CPU:%d [EVENTS DROPPED]$", n))
		return LINE_ODD;
	import_warn(ftrace->import,
		    "the tracer lost events without counting them; use a larger buffer");
	return fgraph_add_loss(&ftrace->fgraph);
}

/* Is @line a heading that the kernel or trace-cmd prints around a trace? */
static bool is_preamble(const char *line)
{
	static const char *const patterns[] = {
		"cpus=%d$",
		"CPU %d is empty$",
		"version = %d$",
		"Dumping ftrace buffer:$",
		"---------------------------------$",
		"Depth~Size~Location",
		"-----~----~--------$",
		"(stack tracer",
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (scan(line, patterns[i], NULL))
			return true;
	return false;
}

static int read_without_columns(struct ftrace_reader *ftrace, const char *line)
{
	const struct lines *lines = ftrace->import->lines;
	struct fgraph_line parsed = { .columns = NO_COLUMNS };

	if (parse_fgraph_line(line, lines->indent, &parsed))
		return read_fgraph_line(ftrace, &parsed);
	if (*line == '#')
		return read_comment(ftrace, line);
	if (skip_prefix(line, "CPU:"))
		return read_loss(ftrace, line);
	if (is_preamble(line))
		return LINE_COMMENT;
	return read_body(ftrace, (struct span){ line, lines->len }, &NO_COLUMNS);
}

static int read_line(void *context, const char *line)
{
	struct ftrace_reader *ftrace = context;
	const struct lines *lines = ftrace->import->lines;
	struct symbol_text symbol;
	struct ftrace_columns columns;
	const char *rest = scan_columns(line, lines->len, &columns);
	struct span body = span_of(scan_blanks(rest ?: line), line + lines->len);
	u64 numbers[3];

	if (!rest && scan_frame(line))
		return read_frame(ftrace, scan_frame(line));
	if (!rest && parse_depth(line, numbers, &symbol))
		return read_depth(ftrace, numbers, &symbol);
	if (ftrace->stack_kind != NO_STACK && end_stack(ftrace))
		return -1;

	note_columns(ftrace, &columns);
	ftrace->has_columns |= columns.has_cpu;
	return rest ? read_body(ftrace, body, &columns) : read_without_columns(ftrace, line);
}

static u32 skim_lines(void *context)
{
	struct ftrace_reader *ftrace = context;

	return ftrace->stack_kind == NO_STACK ? skim(&ftrace->skimmer) : 0;
}

bool is_ftrace_line(const char *line, u32 indent)
{
	struct fgraph_line parsed = { .columns = NO_COLUMNS };
	struct symbol_text symbol;
	struct ftrace_columns columns;
	struct ftrace_call call;
	u64 numbers[3];

	/* Without columns, function_graph looks like C source, so require more evidence. */
	if (parse_fgraph_line(line, indent, &parsed))
		return parsed.columns.has_cpu || parsed.columns.has_time || parsed.duration_ns ||
		       parsed.columns.task.pid != NO_PID ||
		       (parsed.kind == FGRAPH_ENTRY && has_suffix(line, "() {"));
	return scan_columns(line, strlen(line), &columns) || scan(line, "# tracer:", NULL) ||
	       scan(line, "CPU:%d [LOST", NULL) || scan(line, "cpus=%d$", NULL) ||
	       scan(line, "Depth~Size~Location", NULL) || parse_depth(line, numbers, &symbol) ||
	       (parse_call_line(line, &call) && call.caller.name.len);
}

static int explain_no_calls(const struct ftrace_reader *ftrace)
{
	const char *name = ftrace->import->lines->name;

	if (ftrace->import->samples.events.nr)
		return stacks_finish(ftrace->import, HOW_TO_RECORD);
	if (ftrace->nr_exits)
		return fail("%s has returns but no calls; record with tracing_thresh at 0", name);
	if (ftrace->nr_events)
		return fail(
			"%s has %s event%s but no function calls; to record calls, " HOW_TO_RECORD,
			name, grouped(ftrace->nr_events).text, plural(ftrace->nr_events));
	return fail("%s is a trace with no function calls; to record calls, " HOW_TO_RECORD, name);
}

static int read_all(struct ftrace_reader *ftrace)
{
	struct profile *profile = ftrace->import->profile;

	ftrace->import->skim = skim_lines;
	if (import_lines(ftrace->import, read_line, ftrace) ||
	    (ftrace->stack_kind != NO_STACK && end_stack(ftrace)))
		return -1;
	/* LOST lines and the header count the same events, so add only the difference. */
	if (ftrace->overwritten > profile->dropped)
		import_loss(ftrace->import, 0, ftrace->overwritten - profile->dropped);
	fgraph_finish(&ftrace->fgraph);
	tracer_finish(&ftrace->tracer);
	return profile->calls ? 0 : explain_no_calls(ftrace);
}

int read_ftrace(struct import *import)
{
	struct ftrace_reader ftrace = { .import = import,
					.tracer.import = import,
					.skimmer.import = import };
	int err;

	fgraph_init(&ftrace.fgraph, import);
	err = read_all(&ftrace);
	skim_free(&ftrace.skimmer);
	fgraph_free(&ftrace.fgraph);
	vec_free(&ftrace.depths);
	return err;
}
