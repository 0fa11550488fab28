// SPDX-License-Identifier: GPL-2.0-only
/*
 * The layouts of the kernel's trace_print_context() and trace_print_lat_context():
 *
 *   bash-155  (  155) [000] d.h1.  34.026399:        TGID and flags are optional
 *   bash-155    0d.h1. 16491us+:                     latency-format, ftrace_dump()
 *   bash  155  0 9 00000001 00000a2c [2076b05] 16.491ms (+0.043ms):     and verbose
 */
#include "import/ftrace-columns.h"
#include "input/scan.h"
#include "util/intern.h"

#define TASK_NAME_LEN 15
/* Android has longer task names, and trace-cmd puts the instance's name before them. */
#define LONG_NAME_LEN 80

/* Bits of the verbose layout's flags. */
enum { TRACE_FLAG_HARDIRQ = 0x08, TRACE_FLAG_SOFTIRQ = 0x10, TRACE_FLAG_NMI = 0x40 };

/*
 * Matches the flags, such as "d.h1.". There are four or five, or up to seven with PREEMPT_RT,
 * where the context flag is one place further right.
 */
const char *scan_flags(const char *text, struct ftrace_columns *columns)
{
	static const u8 contexts[256] = { ['s'] = KMAG_SOFTIRQ,
					  ['h'] = KMAG_HARDIRQ,
					  ['H'] = KMAG_HARDIRQ,
					  ['z'] = KMAG_NMI,
					  ['Z'] = KMAG_NMI };
	size_t len = 1;

	if (!text ||
	    !(*text == '.' || *text == 'd' || *text == 'b' || *text == 'D' || *text == 'X'))
		return NULL;
	while (text[len] == '.' || is_digit(text[len]) || (u8)((text[len] | 0x20) - 'a') < 26)
		len++;
	if (len < 4 || len > 7 || !is_blank(text[len]))
		return NULL;
	columns->context = contexts[(u8)text[2]] ?: contexts[(u8)text[3]];
	columns->has_context = true;
	return text + len;
}

static const char *skip_tgid(const char *text)
{
	if (!text || *text != '(')
		return text;
	text += 1 + strspn(text + 1, " -0123456789");
	return scan_blanks(scan_char(text, ')'));
}

/* Matches a timestamp: seconds, microseconds with a delay mark, or a counter's ticks. */
static const char *scan_time(const char *text, struct ftrace_columns *columns)
{
	u64 whole;
	const char *end = scan_decimal(text, &whole);

	columns->has_time = end && *end != ':';
	if (!columns->has_time)
		return scan_char(end, ':');
	if (*end == '.')
		return scan_char(scan_billionths(text, &columns->ns), ':');
	columns->ns = MIN(whole, INT64_MAX / 1000) * 1000;
	end = scan(end, "us", NULL);
	return end && *end ? scan_char(end + (*end != ':'), ':') : NULL;
}

/* Matches the columns of @line, taking @dash for the one in TASK-PID. */
static const char *scan_at_dash(const char *line, const char *dash, struct ftrace_columns *columns)
{
	const char *text = scan_decimal(dash + 1, &columns->task.pid);

	if (!text || !is_blank(*text))
		return NULL;
	columns->task.name = span_of(line, dash);
	columns->context = KMAG_TASK;
	columns->has_context = false;
	text = skip_tgid(scan_blanks(text));
	if (text && *text == '[') {
		text = scan_char(scan_decimal(text + 1, &columns->cpu), ']');
		/* Before Linux 4.18 the TGID came here. */
		text = skip_tgid(scan_blanks(text));
		text = scan_flags(text, columns) ?: text;
	} else {
		text = scan_flags(scan_decimal(text, &columns->cpu), columns);
	}
	return scan_time(scan_blanks(text), columns);
}

static const char *scan_verbose(const char *text, struct ftrace_columns *columns)
{
	u64 n[8];

	text = scan(text, "~%d~%d~%d~%x~%x~[%x]~%f", n);
	columns->has_time = text && *text == 'm';
	text = scan(text, "ms~(+%fms):", NULL) ?: scan(text, "~(+%d):", NULL);
	if (!text)
		return NULL;
	columns->task = (struct ftrace_task){ n[0], SPAN("") };
	columns->cpu = n[1];
	columns->ns = n[6] / 1000;
	columns->has_context = true;
	columns->context = KMAG_TASK;
	if (n[2] & TRACE_FLAG_NMI)
		columns->context = KMAG_NMI;
	else if (n[2] & (TRACE_FLAG_HARDIRQ | TRACE_FLAG_SOFTIRQ))
		columns->context = n[2] & TRACE_FLAG_HARDIRQ ? KMAG_HARDIRQ : KMAG_SOFTIRQ;
	return text;
}

/* The interned name of @task, or NULL if the line has none. */
const char *task_name(struct ftrace_task task)
{
	struct span name = span_trim(task.name);

	return task.pid == NO_PID || !name.len ? NULL : intern_len(name.at, name.len);
}

/* A task's name can itself look like columns, so try the last dash within its length first. */
const char *scan_columns(const char *line, size_t len, struct ftrace_columns *columns)
{
	size_t near = MIN(len, TASK_NAME_LEN + 1), far = MIN(len, LONG_NAME_LEN);
	const char *rest = NULL, *dash = line + near;

	while (!rest && (dash = memrchr(line, '-', dash - line)))
		rest = scan_at_dash(line, dash, columns);
	for (size_t i = near; !rest && i < far; i++)
		if (line[i] == '-')
			rest = scan_at_dash(line, line + i, columns);
	if (!rest && memchr(line, '[', far))
		for (size_t i = 0; !rest && i < near; i++)
			rest = scan_verbose(line + i, columns);
	if (!rest || columns->cpu >= KMAG_CPUS_MAX) {
		*columns = NO_COLUMNS;
		return NULL;
	}
	columns->has_cpu = true;
	return rest;
}
