// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports an event's hist file, for the triggers that have a stack among their keys
 * (kernel/trace/trace_events_hist.c):
 *
 *   { common_pid: bash            [      1234], common_stacktrace:
 *            __kmalloc+0x11b/0x1b0
 *            ext4_readdir+0x54/0x1b0 [ext4]
 *   , bytes_req:         64} hitcount:          3
 *
 * Of the other keys only the task's name and the CPU are kept, since any may be a kernel address.
 */
#include "import/border.h"
#include "import/importers.h"
#include "import/sample-events.h"
#include "import/stacks.h"
#include "util/intern.h"
#include "util/text.h"

#define TASK_NAME_WIDTH 16

struct hist_reader {
	struct import *import;
	const char *event;
	u32 nr_triggers;
	bool lacks_hitcount;

	bool in_entry; /* between the braces */
	bool has_stack;
	frame_list frames;
	const char *task; /* or NULL */
	u32 cpu;
};

static void forget_entry(struct hist_reader *hist)
{
	hist->in_entry = hist->has_stack = false;
	hist->frames.nr = 0;
	hist->task = NULL;
	hist->cpu = UNKNOWN_CPU;
}

static int read_frame(struct hist_reader *hist, const char *text)
{
	struct frame_text frame;

	parse_frame(span_from(text), &frame);
	return frames_push(&hist->frames, &frame);
}

/* Returns what follows @key, such as "comm: ", in the keys of @line; or NULL. */
static const char *value_of(const char *line, const char *key)
{
	for (const char *at = line; (at = strstr(at + 1, key));)
		if (at - line >= 2 && at[-1] == ' ' && strchr("{,", at[-2]))
			return at + strlen(key);
	return NULL;
}

/* Reads the keys on a line that starts with "{" or ",". */
static int read_keys(struct hist_reader *hist, const char *line)
{
	const char *execname = value_of(line, "common_pid: ");
	const char *task = value_of(line, "common_comm: ") ?: value_of(line, "comm: ");
	/* A field that holds a stack has its first frame on this line. */
	const char *first_frame = scan(strstr(line, ".stacktrace"), ".stacktrace ", NULL);
	u64 cpu;

	if (execname && strnlen(execname, TASK_NAME_WIDTH + 1) > TASK_NAME_WIDTH &&
	    execname[TASK_NAME_WIDTH] == '[')
		task = execname;
	if (task) {
		struct span name = span_trim((struct span){ task, strnlen(task, TASK_NAME_WIDTH) });

		hist->task = name.len ? intern_len(name.at, name.len) : NULL;
	}
	if (scan(value_of(line, "common_cpu: ") ?: value_of(line, "cpu: "), " %d", &cpu))
		hist->cpu = MIN(cpu, UNKNOWN_CPU);
	hist->has_stack |= first_frame || strstr(line, "stacktrace:");
	if (first_frame && *first_frame && !strchr(":,}", *first_frame))
		return read_frame(hist, first_frame);
	return LINE_READ;
}

static int count_entry(struct hist_reader *hist, const char *values)
{
	struct chain_count count = { .cpu = hist->cpu };

	if (!hist->has_stack)
		return LINE_COMMENT;
	if (!scan(values, "} hitcount: %d", &count.calls)) {
		hist->lacks_hitcount = true;
		return LINE_ODD;
	}
	frames_place(&hist->frames, 0, hist->frames.nr, FRAME_KERNEL);
	if (hist->task)
		vec_push(&hist->frames, { hist->task, .side = FRAME_LABEL });
	hist->import->knows_cpus |= hist->cpu != UNKNOWN_CPU;
	return frames_count(hist->import, &hist->frames, hist->event, count);
}

static int read_in_entry(struct hist_reader *hist, const char *line)
{
	const char *close = strstr(line, "} hitcount:") ?: strrchr(line, '}');
	int verdict = LINE_READ;

	if (*line == '{' || *line == ',')
		verdict = read_keys(hist, line);
	else if (!close && !strstr(line, ": ") && !has_suffix(line, ":"))
		return hist->import->lines->indent ? read_frame(hist, line) : LINE_ODD;
	else if (*line != '}')
		verdict =
			LINE_ODD; /* the remains of this entry's end, or of the next one's start */
	if (verdict == LINE_READ && !close)
		return LINE_READ;
	if (verdict == LINE_READ)
		verdict = count_entry(hist, close);
	forget_entry(hist);
	return verdict;
}

/* The file does not name its event, and each of its triggers counts the same hits. */
static void begin_trigger(struct hist_reader *hist, const char *trigger)
{
	const char *name = skip_prefix(trigger, "hist:name=");

	hist->nr_triggers++;
	if (name)
		hist->event = intern_len(name, MIN(strcspn(name, ":"), MAX_NAME_LEN));
	else
		hist->event = hist->nr_triggers == 1 ? "hist" :
						       internf("hist%u", hist->nr_triggers);
}

/* Reads the lines around the entries. */
static int read_other(struct hist_reader *hist, const char *line)
{
	const char *trigger = scan(line, "# trigger info: ", NULL);
	u64 dropped;

	if (trigger)
		begin_trigger(hist, trigger);
	if (scan(line, "Dropped: %d$", &dropped)) {
		sample_event(hist->import, span_from(hist->event))->lost = dropped;
		return LINE_READ;
	}
	if (*line == '#' || streq(line, "Totals:") || scan(line, "Hits: %d$", NULL) ||
	    scan(line, "Entries: %d$", NULL) || scan(line, "max: %d", NULL) ||
	    scan(line, "changed: %d", NULL))
		return LINE_COMMENT;
	return LINE_ODD;
}

static int read_line(void *context, const char *line)
{
	struct hist_reader *hist = context;

	if (*line == '{' || scan(line, "#~", NULL)) {
		if (hist->in_entry)
			import_warn(hist->import, COUNTLESS_STACK);
		forget_entry(hist);
		hist->in_entry = *line == '{';
	}
	return hist->in_entry ? read_in_entry(hist, line) : read_other(hist, line);
}

bool is_hist_line(const char *line, u32 indent)
{
	return streq(line, "# event histogram") || strstr(line, "} hitcount:");
}

int read_hist(struct import *import)
{
	struct hist_reader hist = { .import = import, .event = "hist" };
	int err = import_lines(import, read_line, &hist);

	import->is_cut |= hist.in_entry;
	vec_free(&hist.frames);
	return err   ?:
		       stacks_finish(import, hist.lacks_hitcount ?
						     "set the trigger without nohitcount" :
						     "set the trigger hist:keys=stacktrace");
}
