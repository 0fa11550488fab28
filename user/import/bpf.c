// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports stack counts from bpftrace's maps (left), and from bcc's stackcount, profile and
 * offcputime (right):
 *
 *   @name[                      try_to_wake_up
 *       try_to_wake_up+5        --
 *   ,                           write
 *       write+20                -                bash (1234)
 *   , bash]: 51                     51
 */
#include <stdio.h>

#include "import/importers.h"
#include "import/stacks.h"
#include "input/scan.h"

#define MAX_KEYS 16

struct bpf_reader {
	struct import *import;
	char event[MAX_NAME_LEN];
	bool in_map; /* between bpftrace's brackets */
	bool spans_lines;
	bool is_bpftrace;
	u32 nr_first; /* frames in the first of two stacks; 0 until it has ended */
	bool second_is_kernel;
	u32 keys[MAX_KEYS]; /* keys that are not stacks, as pseudo-functions */
	u32 nr_keys;
};

static void forget_stack(struct bpf_reader *bpf)
{
	bpf->import->stack.nr = bpf->nr_first = bpf->nr_keys = 0;
	bpf->in_map = bpf->second_is_kernel = false;
}

static void set_event(struct bpf_reader *bpf, struct span name)
{
	snprintf(bpf->event, sizeof(bpf->event), "%.*s", (int)name.len, name.at);
}

/* Is @name an entry point of the kernel, and so the outermost frame of a kernel stack? */
static bool is_kernel_root(struct span name)
{
	static const char *const roots[] = { "entry_SYS",	   "asm_",
					     "ret_from_fork",	   "el0t_",
					     "el0_sync",	   "ret_fast_syscall",
					     "system_call_common", "handle_exception" };

	for (size_t i = 0; i < ARRAY_SIZE(roots); i++)
		if (skip_prefix(name.at, roots[i]))
			return true;
	return false;
}

/* Reads [ADDRESS] NAME[+OFFSET] [[MODULE] or (FILE)]. Old bcc wraps the name in b''. */
static int read_frame(struct bpf_reader *bpf, const char *line)
{
	const char *start = scan(line, "%x~", NULL) ?: line, *end, *quote = scan(start, "b'", NULL);
	struct span name, module = SPAN("");
	struct stack_frame frame;

	end = start + strlen(start);
	if (start != line && strstr(start, " ("))
		end = strstr(start, " (");
	else if (end[-1] == ']' && strstr(start, " ["))
		module = span_of(strstr(start, " [") + 2, end - 1);
	if (module.len)
		end = module.at - 2;
	name = quote && quote < end && end[-1] == '\'' ? span_of(quote, end - 1) :
							 span_of(start, end);
	name = strip_offset(name, &frame.offset);
	frame.function = import_function(bpf->import, name, module);
	bpf->second_is_kernel = bpf->nr_first && is_kernel_root(name);
	return stack_push(bpf->import, frame);
}

/* Joins a kernel stack and a user stack, in either order, with the kernel's frames innermost. */
static void join_stacks(struct bpf_reader *bpf)
{
	struct import *import = bpf->import;
	u32 nr = import->stack.nr, nr_kernel = bpf->nr_first;

	if (bpf->second_is_kernel) {
		nr_kernel = nr - bpf->nr_first;
		stack_reverse(import, 0, nr);
		stack_reverse(import, 0, nr_kernel);
		stack_reverse(import, nr_kernel, nr);
	}
	for (u32 i = nr_kernel; nr_kernel && i < nr; i++) {
		struct stack_frame *frame = &import->stack.at[i];
		const char *name = import->profile->functions.at[frame->function].name;

		frame->function = import_non_kernel(import, (struct span){ name, strlen(name) });
	}
}

static int count_stack(struct bpf_reader *bpf, u64 count)
{
	struct import *import = bpf->import;
	int err;

	join_stacks(bpf);
	while (bpf->nr_keys)
		vec_push(&import->stack, { bpf->keys[--bpf->nr_keys] });
	err = stack_count(import, (struct span){ bpf->event, strlen(bpf->event) },
			  (struct chain_count){ .calls = count });
	forget_stack(bpf);
	return err;
}

static void add_key(struct bpf_reader *bpf, const char *start, const char *end)
{
	start = scan_blanks(start);
	while (end > start && is_blank(end[-1]))
		end--;
	if (end > start && bpf->nr_keys < MAX_KEYS)
		bpf->keys[bpf->nr_keys++] = import_non_kernel(bpf->import, span_of(start, end));
}

/* Reads comma-separated map keys, and the closing "]: COUNT" if it is on this line. */
static int read_keys(struct bpf_reader *bpf, const char *text)
{
	const char *close = strrchr(text, ']'), *end, *comma;
	u64 count;

	if (!scan(close, "]: %d$", &count))
		close = NULL;
	for (end = close ?: text + strlen(text); text < end; text = comma + 1) {
		comma = memchr(text, ',', end - text) ?: end;
		add_key(bpf, text, comma);
	}
	bpf->nr_first = bpf->nr_first ?: bpf->import->stack.nr;
	if (!close)
		return LINE_READ;
	/* Skip the entries of a map that has no stacks. */
	if (!bpf->import->stack.nr && bpf->nr_keys && !bpf->spans_lines &&
	    !streq(bpf->event, bpf->import->profile->event ?: "")) {
		forget_stack(bpf);
		return LINE_COMMENT;
	}
	return count_stack(bpf, count);
}

static const char *scan_map_name(const char *line)
{
	const char *end = scan_char(line, '@');

	return end ? scan_char(end + strcspn(end, " \t[:"), '[') : NULL;
}

static int read_in_map(struct bpf_reader *bpf, const char *line)
{
	bpf->spans_lines = true;
	if (*line == ',' || scan(line, "]: %d$", NULL))
		return read_keys(bpf, line);
	/* The map's value is not a count: a histogram, for example. */
	if (*line == ']') {
		forget_stack(bpf);
		return LINE_ODD;
	}
	return read_frame(bpf, line);
}

/* Reads "bash [1234]" from stackcount, or "-   bash (1234)" from profile and offcputime. */
static bool read_task(struct bpf_reader *bpf, const char *line)
{
	const char *name = scan(line, "-~", NULL), *pid = strrchr(line, name ? '(' : '[');

	if (!scan(pid, name ? "(%d)$" : "[%d]$", NULL))
		return false;
	add_key(bpf, name ?: line, pid);
	return true;
}

static int read_bcc(struct bpf_reader *bpf, const char *line)
{
	u64 count;

	if (scan(line, "%d$", &count))
		return count_stack(bpf, count);
	if (streq(line, "--"))
		bpf->nr_first = bpf->import->stack.nr;
	else if (!read_task(bpf, line))
		return read_frame(bpf, line);
	return LINE_READ;
}

/* Reads the tools' banners and warnings, which name the event and report losses. */
static int read_message(struct bpf_reader *bpf, const char *line)
{
	const char *probe = scan(line, "Tracing %d functions for \"", NULL);
	u64 lost;

	if (scan(line, "Lost %d events$", &lost) || scan(line, "Possibly lost %d samples$", &lost))
		return import_loss(bpf->import, 0, lost);
	if (probe)
		set_event(bpf, (struct span){ probe, strcspn(probe, "\"") });
	else if (scan(line, "Tracing off-CPU time (us)", NULL))
		set_event(bpf, SPAN("microseconds off the CPU"));
	else if (scan(line, "Sampling at", NULL))
		set_event(bpf, SPAN("the CPU clock"));
	else if (scan(line, "WARNING: %d stack traces could not be displayed", NULL))
		import_warn(bpf->import, "bcc lost stacks; give it a larger --stack-storage-size");
	else if (!scan(line, "Attach%a %d probe", NULL) && !streq(line, "Detaching...") &&
		 !streq(line, "^C"))
		return LINE_ODD;
	return LINE_COMMENT;
}

static int read_line(void *context, const char *line)
{
	struct bpf_reader *bpf = context;
	const char *keys = scan_map_name(line);
	int verdict;

	if (keys) {
		if (bpf->in_map)
			import_warn(bpf->import, "a stack without its count was left out");
		forget_stack(bpf);
		set_event(bpf, span_of(line, keys - 1));
		bpf->in_map = bpf->is_bpftrace = true;
		bpf->spans_lines = false;
		return read_keys(bpf, keys);
	}
	if (bpf->in_map)
		return read_in_map(bpf, line);
	verdict = read_message(bpf, line);
	if (verdict == LINE_ODD && !bpf->is_bpftrace && bpf->import->lines->indent)
		return read_bcc(bpf, line);
	return verdict;
}

bool is_bpftrace_line(const char *line, u32 indent)
{
	return scan_map_name(line) || scan(line, "]: %d$", NULL) ||
	       scan(line, "Tracing %d functions for", NULL) ||
	       scan(line, "Tracing off-CPU time", NULL) || scan(line, "Sampling at %d Hertz", NULL);
}

bool is_bcc_line(const char *line, u32 indent)
{
	struct symbol_text symbol;

	return indent && (scan(scan_symbol(line, &symbol), "$", NULL) ||
			  scan(line, "b'%w$", NULL) || scan(line, "-~%w", NULL));
}

int read_bpf(struct import *import)
{
	struct bpf_reader bpf = { .import = import, .event = "bcc" };

	if (import_lines(import, read_line, &bpf))
		return -1;
	import->is_cut |= bpf.in_map || import->stack.nr;
	return stacks_explain_none(import, "count them as in: @[kstack] = count()");
}
