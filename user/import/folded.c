// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports folded stacks: "outer;inner COUNT", where kernel frames may end in "_[k]". bcc may put
 * the frame "-" between user and kernel, and its offwaketime puts "--" before the waker's stack.
 */
#include <stdio.h>
#include <stdlib.h>

#include "import/border.h"
#include "import/importers.h"
#include "import/sample-events.h"
#include "import/stacks.h"

#define EVENT "folded stacks"

struct folded_count {
	u64 whole;
	double fraction;
};

struct folded_reader {
	struct import *import;
	frame_list frames;
	u64 nr_lines, nr_with_two_counts;
	bool is_differential;
	double carry; /* what rounding has taken from the counts so far */
};

static bool parse_count(struct span text, struct folded_count *count)
{
	const char *end = text.at + text.len;
	char *rest;
	double value;

	*count = (struct folded_count){};
	if (scan(text.at, "%d", &count->whole) == end)
		return true;
	if (!text.len || !is_digit(*text.at) || strspn(text.at, "0123456789.eE+-") != text.len)
		return false;
	value = strtod(text.at, &rest);
	if (rest != end || value > (double)MAX_CALLS)
		return false;
	count->whole = (u64)value;
	count->fraction = value - (double)count->whole;
	return true;
}

/* Returns the part of @text before its count, or an empty span if it has no count. */
static struct span take_count(struct span text, struct folded_count *count)
{
	const char *end = text.at + text.len, *word = end;

	while (word > text.at && !is_blank(word[-1]))
		word--;
	if (!parse_count(span_of(word, end), count))
		return (struct span){};
	return span_trim(span_of(text.at, word));
}

/* Rounds so that the errors do not add up. */
static u64 round_count(struct folded_reader *folded, struct folded_count count)
{
	bool up;

	if (count.fraction <= 0)
		return count.whole;
	import_warn(folded->import,
		    "counts with fractions were rounded; to keep those, multiply the counts first");
	up = folded->carry + count.fraction >= 0.5;
	folded->carry += count.fraction - up;
	return count.whole + up;
}

static bool is_marked(struct span frame)
{
	size_t len = strlen(KERNEL_MARK);

	return frame.len > len &&
	       span_is((struct span){ frame.at + frame.len - len, len }, KERNEL_MARK);
}

/* A frame may be any text, such as a task's name, so keep it whole unless it is clearly a symbol. */
static int add_frame(struct folded_reader *folded, struct span text)
{
	struct frame_text frame;

	parse_frame(text, &frame);
	folded->import->marks_kernel_frames |= frame.is_marked;
	if (frame.is_marked || has_kernel_address(&frame) || skip_prefix(text.at, "0x") ||
	    (!frame.has_address && frame.offset && !folded->import->marks_kernel_frames))
		return frames_push(&folded->frames, &frame);
	return frames_push_name(&folded->frames, text, FRAME_UNPLACED);
}

/* Adds and places the frames of one task. @is_reversed if @text has the innermost first. */
static int add_stack(struct folded_reader *folded, struct span text, bool is_reversed)
{
	frame_list *frames = &folded->frames;
	u32 start = frames->nr, dash = NONE;

	for (const char *at = text.at, *end = at + text.len, *next; at < end; at = next + 1) {
		next = memchr(at, ';', end - at) ?: end;
		if (span_is(span_of(at, next), "-"))
			dash = frames->nr;
		else if (next > at && add_frame(folded, span_of(at, next)))
			return -1;
	}
	if (!is_reversed) {
		frames_reverse(frames, start, frames->nr);
		dash = dash == NONE ? NONE : start + frames->nr - dash;
	}
	if (folded->import->marks_kernel_frames) {
		frames_place(frames, start, frames->nr, FRAME_USER);
	} else if (dash != NONE) {
		frames_place(frames, start, dash, FRAME_KERNEL);
		frames_place(frames, dash, frames->nr, FRAME_USER);
	} else {
		frames_split(frames, start, frames->nr);
	}
	return 0;
}

/*
 * bcc's wakeuptime prints the waker's name, its stack from the wake-up out to the kernel's entry,
 * and the sleeper's name. In any other stack, the entry comes before the wake-up.
 */
static bool is_of_wakeuptime(struct span text)
{
	const char *last = memrchr(text.at, ';', text.len);
	const char *entry = last ? memrchr(text.at, ';', last - text.at) : NULL;
	bool wakes = false;
	char name[MAX_NAME_LEN];

	if (!entry || !memmem(text.at, entry - text.at, "wake", strlen("wake")))
		return false;
	for (const char *at = strchr(text.at, ';'), *next; at < last; at = next) {
		next = strchr(at + 1, ';');
		snprintf(name, sizeof(name), "%.*s", (int)(next - at - 1), at + 1);
		if (!is_kernel_entry(name))
			wakes |= streq(name, "try_to_wake_up") ||
				 streq(name, "default_wake_function");
		else if (!wakes)
			return false;
		else if (at == entry)
			return true;
	}
	return false;
}

/* Adds the stack of the task that ended a wait. Its innermost frame comes first in @text. */
static int add_waker(struct folded_reader *folded, struct span text, struct span task)
{
	sample_event(folded->import, SPAN(EVENT))->time_name = BLOCKED_EVENT;
	if (add_stack(folded, text, true) || frames_push_name(&folded->frames, task, FRAME_LABEL))
		return -1;
	return frames_push_name(&folded->frames, SPAN(WOKEN_BY), FRAME_LABEL);
}

static int add_frames(struct folded_reader *folded, struct span text)
{
	const char *dashes = memmem(text.at, text.len, ";--;", strlen(";--;")), *first, *last;
	struct span first_task, last_task;

	if (!dashes && !is_of_wakeuptime(text))
		return add_stack(folded, text, false);
	first = strchr(text.at, ';');
	last = memrchr(text.at, ';', text.len);
	first_task = span_of(text.at, first);
	last_task = span_of(last + 1, text.at + text.len);
	if (!dashes)
		return add_waker(folded, span_of(first, last), first_task) ?:
			       frames_push_name(&folded->frames, last_task, FRAME_LABEL);
	if (add_waker(folded, span_of(dashes + strlen(";--"), last), last_task) ||
	    add_stack(folded, span_of(first, dashes), false))
		return -1;
	return frames_push_name(&folded->frames, first_task, FRAME_LABEL);
}

/* A name may end in a number, but not on every line, and not after the kernel's mark. */
static void note_second_count(struct folded_reader *folded, struct span frames)
{
	struct span rest = take_count(frames, &(struct folded_count){});

	folded->nr_lines++;
	folded->nr_with_two_counts += rest.len > 0;
	folded->is_differential |= is_marked(rest);
}

static int read_line(void *context, const char *line)
{
	struct folded_reader *folded = context;
	struct folded_count count;
	struct span frames = take_count(span_from(line), &count);

	if (scan(line, "#~", NULL))
		return LINE_COMMENT;
	if (scan(line, "WARNING: %d stack traces ", NULL)) {
		import_warn(folded->import, BCC_LOST_STACKS);
		return LINE_COMMENT;
	}
	/* A title may end in a number too, so be stricter until a stack has been read. */
	if (!frames.len || (!folded->nr_lines && !is_folded_line(line, 0)))
		return LINE_ODD;
	note_second_count(folded, frames);
	if (add_frames(folded, frames))
		return -1;
	return frames_count(folded->import, &folded->frames, EVENT,
			    (struct chain_count){ NONE, UNKNOWN_CPU, round_count(folded, count) });
}

bool is_folded_line(const char *line, u32 indent)
{
	struct span frames = take_count(span_from(line), &(struct folded_count){});

	return frames.len && (memchr(line, ';', frames.len) ||
			      (!is_digit(*line) && strcspn(line, " \t=") == frames.len));
}

int read_folded(struct import *import)
{
	struct folded_reader folded = { import };
	int err = import_lines(import, read_line, &folded);

	import->starts_with_task = true;
	vec_free(&folded.frames);
	if (err)
		return -1;
	if (folded.is_differential ||
	    (folded.nr_lines && folded.nr_with_two_counts == folded.nr_lines))
		return fail(
			"%s is a differential file, with two counts for each stack; compare the two files that it was made from: kmag diff BEFORE AFTER",
			import->lines->name);
	return stacks_finish(import, "each line takes frames and a count above 0");
}
