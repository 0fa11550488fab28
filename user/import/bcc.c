// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports the stacks of bcc's tools, both those in Python and libbpf-tools:
 *
 *   profile, offcputime    stackcount         wakeuptime          offwaketime
 *
 *   schedule               schedule           target:  cat        waker:   sh 12
 *   --                     --                 try_to_wake_up      pipe_write
 *   read                   read               pipe_write          try_to_wake_up
 *   -     cat (34)           cat [34]         waker:   sh         --       --
 *       51                   51                   51              schedule
 *                                                                 target:  cat 34
 *                                                                     51
 *
 * The dashes between kernel and user frames are printed only with -d.
 */
#include <stdio.h>

#include "import/border.h"
#include "import/importers.h"
#include "import/sample-events.h"
#include "import/stacks.h"
#include "util/intern.h"

/* Which part of an entry is being read. */
enum bcc_part {
	PLAIN_STACK,
	WAKER_OF_WAKEUPTIME,
	WAKER_OF_OFFWAKETIME,
	TARGET_OF_OFFWAKETIME,
	AWAITS_COUNT,
};

struct bcc_reader {
	struct import *import;
	char event[MAX_NAME_LEN];
	const char *time_name; /* if the counts are times */
	bool has_banner;
	enum frame_side only_side; /* if the banner says that all frames are on one side */
	u32 cpu;

	frame_list frames;
	enum bcc_part part;
	u32 start; /* of the stack being read, in @frames */
	u32 dashes; /* the index of the frame after them, or NONE */
	const char *first_task; /* named on the entry's first line */
	const char *next_target; /* of the next entry, if it came before this one's count */
};

static void forget_entry(struct bcc_reader *bcc)
{
	bcc->frames.nr = bcc->start = 0;
	bcc->dashes = NONE;
	bcc->part = bcc->next_target ? WAKER_OF_WAKEUPTIME : PLAIN_STACK;
	bcc->first_task = bcc->next_target;
	bcc->next_target = NULL;
}

static bool in_entry(const struct bcc_reader *bcc)
{
	return bcc->frames.nr || bcc->part != PLAIN_STACK;
}

/* Call this on a line that comes before an entry's first frame. */
static void begin_entry(struct bcc_reader *bcc)
{
	if (bcc->part == WAKER_OF_WAKEUPTIME && !bcc->frames.nr)
		return;
	if (in_entry(bcc))
		import_warn(bcc->import, COUNTLESS_STACK);
	forget_entry(bcc);
}

static int push_label(struct bcc_reader *bcc, struct span text)
{
	text = strip_python_quotes(span_trim(text));
	return text.len ? frames_push_name(&bcc->frames, text, FRAME_LABEL) : 0;
}

/* Places the frames of the stack just read, and puts its @task outside them. */
static int end_stack(struct bcc_reader *bcc, struct span task)
{
	frame_list *frames = &bcc->frames;
	int err;

	if (bcc->dashes != NONE) {
		frames_place(frames, bcc->start, bcc->dashes, FRAME_KERNEL);
		frames_place(frames, bcc->dashes, frames->nr, FRAME_USER);
	} else if (bcc->only_side != FRAME_UNPLACED) {
		frames_place(frames, bcc->start, frames->nr, bcc->only_side);
	} else {
		frames_split(frames, bcc->start, frames->nr);
	}
	err = push_label(bcc, task);
	bcc->dashes = NONE;
	bcc->part = AWAITS_COUNT;
	return err;
}

/* Takes offwaketime's PID off "NAME PID". */
static struct span without_pid(const char *task)
{
	const char *pid = strrchr(task, ' ') ?: task;

	return scan(pid, " %d$", NULL) ? span_of(task, pid) : span_from(task);
}

/* wakeuptime prints the outermost frame first in Python, and last in libbpf-tools. */
static int end_wakeuptime(struct bcc_reader *bcc, const char *waker)
{
	frame_list *frames = &bcc->frames;

	if (frames->nr && is_kernel_entry(frames->at[0].name) &&
	    !is_kernel_entry(frames->at[frames->nr - 1].name))
		frames_reverse(frames, 0, frames->nr);
	frames_place(frames, 0, frames->nr, FRAME_KERNEL);
	return end_stack(bcc, span_from(waker))	       ?:
		       push_label(bcc, SPAN(WOKEN_BY)) ?:
							 push_label(bcc, span_from(bcc->first_task));
}

/* offwaketime prints the waker's outermost frame first. */
static int end_waker(struct bcc_reader *bcc)
{
	frames_reverse(&bcc->frames, 0, bcc->frames.nr);
	if (bcc->dashes != NONE)
		bcc->dashes = bcc->frames.nr - bcc->dashes;
	if (end_stack(bcc, without_pid(bcc->first_task)) || push_label(bcc, SPAN(WOKEN_BY)))
		return -1;
	bcc->start = bcc->frames.nr;
	bcc->part = TARGET_OF_OFFWAKETIME;
	return LINE_READ;
}

/* Reads a "waker:" or "target:" line. Each starts the entries of one tool, and ends the other's. */
static int read_role(struct bcc_reader *bcc, const char *task, bool is_waker)
{
	const char *name = intern_len(task, strnlen(task, MAX_NAME_LEN));

	bcc->time_name = BLOCKED_EVENT;
	if (is_waker && bcc->part == WAKER_OF_WAKEUPTIME)
		return end_wakeuptime(bcc, task);
	if (!is_waker && bcc->part == TARGET_OF_OFFWAKETIME)
		return end_stack(bcc, without_pid(task));
	/* Into a file, Python's wakeuptime writes each count after the next entry's first line. */
	if (!is_waker && bcc->part == AWAITS_COUNT) {
		bcc->next_target = name;
		return LINE_READ;
	}
	begin_entry(bcc);
	bcc->part = is_waker ? WAKER_OF_OFFWAKETIME : WAKER_OF_WAKEUPTIME;
	bcc->first_task = name;
	return LINE_READ;
}

static int read_count(struct bcc_reader *bcc, u64 count)
{
	int verdict = bcc->part == PLAIN_STACK ? end_stack(bcc, SPAN("")) : 0;

	if (bcc->part != AWAITS_COUNT)
		verdict = LINE_ODD;
	if (!verdict)
		verdict = frames_count(bcc->import, &bcc->frames, bcc->event,
				       (struct chain_count){ .cpu = bcc->cpu, .calls = count });
	if (bcc->time_name)
		sample_event(bcc->import, span_from(bcc->event))->time_name = bcc->time_name;
	forget_entry(bcc);
	return verdict;
}

/* Parses "bash [1234]" from stackcount, or "-   bash (1234)" from profile and offcputime. */
static bool parse_task(const char *line, struct span *task)
{
	const char *name = scan(line, "-~", NULL), *pid = strrchr(line, name ? '(' : '[');

	if (!scan(pid, name ? "(%d)$" : "[%d]$", NULL))
		return false;
	*task = span_of(name ?: line, pid);
	return true;
}

static int read_frame(struct bcc_reader *bcc, const char *line)
{
	struct frame_text frame;

	/* offwaketime adds an error number. */
	if (skip_prefix(line, MISSED_STACK) && strchr(line, ']'))
		return frames_push_name(&bcc->frames, span_of(line, strchr(line, ']') + 1),
					FRAME_UNPLACED);
	parse_frame(span_from(line), &frame);
	/* No symbol starts with a digit, so this was a count. */
	if (is_digit(*line) && !frame.has_address) {
		forget_entry(bcc);
		return LINE_ODD;
	}
	/* Older versions of libbpf-tools' offcputime print no banner, but show their own probe. */
	if (!bcc->has_banner && skip_prefix(frame.name.at, "bpf_prog_") &&
	    strstr(line, "_sched_switch"))
		bcc->time_name = OFF_CPU_EVENT;
	return frames_push(&bcc->frames, &frame);
}

static int read_entry_line(struct bcc_reader *bcc, const char *line)
{
	const char *waker = scan(line, "waker: ", NULL), *target = scan(line, "target: ", NULL);
	struct span task;
	u64 count;

	if (import_follows_gap(bcc->import))
		begin_entry(bcc);
	if (scan(line, "%d$", &count))
		return read_count(bcc, count);
	if (waker || target)
		return read_role(bcc, waker ?: target, waker);
	if (bcc->part == AWAITS_COUNT)
		begin_entry(bcc);
	if (scan(line, "--~--$", NULL)) {
		if (bcc->part == WAKER_OF_OFFWAKETIME)
			return end_waker(bcc);
		forget_entry(bcc);
		return LINE_ODD;
	}
	if (streq(line, "--") || streq(line, "-")) {
		bcc->dashes = bcc->frames.nr;
		return LINE_READ;
	}
	return parse_task(line, &task) ? end_stack(bcc, task) : read_frame(bcc, line);
}

static bool is_banner(const char *line)
{
	return scan(line, "Tracing %d functions for \"", NULL) ||
	       scan(line, "Tracing off-CPU time (us)", NULL) ||
	       scan(line, "Tracing blocked time (us)", NULL) ||
	       scan(line, "Sampling at %d Hertz", NULL) || scan(line, "Sampling at every %d", NULL);
}

/* A banner says what is counted, which stacks are taken, and for profile -C on which CPU. */
static void read_banner(struct bcc_reader *bcc, const char *line)
{
	const char *probe = scan(line, "Tracing %d functions for \"", NULL);
	u64 cpu = UNKNOWN_CPU;

	begin_entry(bcc);
	bcc->has_banner = true;
	bcc->time_name = skip_prefix(line, "Tracing off-CPU") ? OFF_CPU_EVENT :
			 skip_prefix(line, "Tracing blocked") ? BLOCKED_EVENT :
								NULL;
	if (probe)
		snprintf(bcc->event, sizeof(bcc->event), "%.*s", (int)strcspn(probe, "\""), probe);
	else
		snprintf(bcc->event, sizeof(bcc->event), "%s", bcc->time_name ?: "the CPU clock");

	bcc->only_side = FRAME_UNPLACED;
	if (strstr(line, " by kernel"))
		bcc->only_side = FRAME_KERNEL;
	else if (strstr(line, " by user") && !strstr(line, " by user + kernel"))
		bcc->only_side = FRAME_USER;
	bcc->cpu = scan(strstr(line, "on CPU#"), "on CPU#%d", &cpu) ? MIN(cpu, UNKNOWN_CPU) :
								      UNKNOWN_CPU;
	bcc->import->knows_cpus |= bcc->cpu != UNKNOWN_CPU;
}

/* Reads what the tools print beside their stacks, much of it to standard error. */
static int read_message(struct bcc_reader *bcc, const char *line)
{
	u64 lost;

	if (scan(line, "Possibly lost %d samples$", &lost))
		return import_loss(bcc->import, UNKNOWN_CPU, lost);
	if (is_banner(line))
		read_banner(bcc, line);
	else if (scan(line, "WARNING: %d stack traces ", NULL) ||
		 skip_prefix(line, "missed kernel stack:"))
		import_warn(bcc->import, BCC_LOST_STACKS);
	else if (skip_prefix(line, "WARNING: hash table full"))
		import_warn(bcc->import, "bcc lost stacks; give it a larger --hash-storage-size");
	else if (skip_prefix(line, "WARN: Skipped an event"))
		import_warn(bcc->import, "bcc left out waits that ended before they began");
	else if (!streq(line, "Detaching...") && !streq(line, "^C") &&
		 !streq(line, "failed to get syms"))
		return LINE_ODD;
	return LINE_COMMENT;
}

static int read_line(void *context, const char *line)
{
	struct bcc_reader *bcc = context;
	int verdict = read_message(bcc, line);

	if (verdict == LINE_ODD && bcc->import->lines->indent)
		return read_entry_line(bcc, line);
	if (import_follows_gap(bcc->import))
		begin_entry(bcc);
	return verdict;
}

/* Is @line one that only bcc prints? */
bool is_bcc_line(const char *line, u32 indent)
{
	struct span task;

	return is_banner(line) || (indent && (scan(line, "waker:~", NULL) ||
					      (*line == '-' && parse_task(line, &task))));
}

/* stackcount may print nothing but frames and counts. */
bool is_bcc_frame(const char *line, u32 indent)
{
	struct frame_text frame;

	parse_frame(span_from(line), &frame);
	return indent && ((indent <= 4 && is_kernel_name(frame.name)) || scan(line, "%d$", NULL));
}

int read_bcc(struct import *import)
{
	struct bcc_reader bcc = {
		.import = import,
		.event = "bcc",
		.only_side = FRAME_UNPLACED,
		.cpu = UNKNOWN_CPU,
		.dashes = NONE,
	};
	int err = import_lines(import, read_line, &bcc);

	import->is_cut |= in_entry(&bcc);
	vec_free(&bcc.frames);
	return err ?: stacks_finish(import, "let the tool run until it prints its stacks");
}
