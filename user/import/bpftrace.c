// SPDX-License-Identifier: GPL-2.0-only
/*
 * Imports bpftrace's maps that have stacks as keys. This is an entry of @name[kstack, ustack, comm]:
 *
 *   @name[
 *       try_to_wake_up+5
 *   ,
 *       write+20
 *   , bash]: 51
 */
#include <stdio.h>

#include "import/border.h"
#include "import/importers.h"
#include "import/stacks.h"

#define MAX_KEYS 16

struct bpftrace_reader {
	struct import *import;
	char map[MAX_NAME_LEN];
	bool in_entry; /* between the brackets */
	bool has_empty_key; /* a stack is one too, on the lines around its frames */
	frame_list frames;
	u32 nr_first; /* frames in the first of two stacks; 0 until it has ended */
	frame_list keys; /* those that are not stacks */
};

static void forget_entry(struct bpftrace_reader *reader)
{
	reader->frames.nr = reader->keys.nr = reader->nr_first = 0;
	reader->in_entry = reader->has_empty_key = false;
}

/* Places one stack, or a kernel's and a user's in either order, with the kernel's innermost. */
static void join_stacks(frame_list *frames, u32 nr_first)
{
	enum frame_side first = frames_side(frames, 0, nr_first);
	enum frame_side second = frames_side(frames, nr_first, frames->nr);
	u32 nr_kernel = nr_first;

	if (nr_first == frames->nr) {
		frames_place(frames, 0, nr_first, first);
		return;
	}
	if (first != FRAME_KERNEL && (first == FRAME_USER || second == FRAME_KERNEL)) {
		nr_kernel = frames->nr - nr_first;
		frames_reverse(frames, 0, frames->nr);
		frames_reverse(frames, 0, nr_kernel);
		frames_reverse(frames, nr_kernel, frames->nr);
	}
	frames_place(frames, 0, nr_kernel, FRAME_KERNEL);
	frames_place(frames, nr_kernel, frames->nr, FRAME_USER);
}

static int count_entry(struct bpftrace_reader *reader, u64 count)
{
	join_stacks(&reader->frames, reader->nr_first);
	while (reader->keys.nr)
		vec_push(&reader->frames, reader->keys.at[--reader->keys.nr]);
	return frames_count(reader->import, &reader->frames, reader->map,
			    (struct chain_count){ .cpu = UNKNOWN_CPU, .calls = count });
}

static void add_keys(struct bpftrace_reader *reader, const char *text, const char *end)
{
	for (const char *comma; text <= end; text = comma + 1) {
		struct span key;

		comma = memchr(text, ',', end - text) ?: end;
		key = span_trim(span_of(text, comma));
		if (!key.len)
			reader->has_empty_key = true;
		else if (reader->keys.nr < MAX_KEYS)
			frames_push_name(&reader->keys, key, FRAME_LABEL);
	}
}

/* Reads comma-separated keys, and the closing "]: COUNT" if it is on this line. */
static int read_keys(struct bpftrace_reader *reader, const char *text)
{
	const char *close = strstr(text, "]:");
	int verdict;
	u64 count;

	while (close && strstr(close + 1, "]:"))
		close = strstr(close + 1, "]:");
	add_keys(reader, text, close ?: text + strlen(text));
	reader->nr_first = reader->nr_first ?: reader->frames.nr;
	if (!close)
		return LINE_READ;
	if (!reader->has_empty_key)
		verdict = LINE_COMMENT; /* the map has no stacks */
	else if (scan(close, "]: %d$", &count))
		verdict = count_entry(reader, count);
	else
		verdict = LINE_ODD; /* the value is not a count: a histogram, for example */
	forget_entry(reader);
	return verdict;
}

static int read_in_entry(struct bpftrace_reader *reader, const char *line)
{
	struct frame_text frame;

	if (*line == ',' || scan(line, "]:", NULL))
		return read_keys(reader, line);
	/* These are the remains of the entry's end, or of the next one's start. */
	if (*line == ']' || strstr(line, "]: ") || strstr(line, "@[") ||
	    line[strlen(line) - 1] == '[') {
		forget_entry(reader);
		return LINE_ODD;
	}
	parse_frame(span_from(line), &frame);
	if (!reader->import->lines->indent && !frame.has_address && !strchr(line, '+'))
		return LINE_ODD;
	return frames_push(&reader->frames, &frame);
}

static const char *scan_map_name(const char *line)
{
	const char *end = scan_char(line, '@');

	return end ? scan_char(end + strcspn(end, " \t[:"), '[') : NULL;
}

/* Reads what bpftrace prints beside its maps. */
static int read_message(struct import *import, const char *line)
{
	u64 lost;

	if (scan(line, "Lost %d events$", &lost))
		return import_loss(import, UNKNOWN_CPU, lost);
	if (strstr(line, "WARNING: Map full"))
		import_warn(import, "bpftrace lost stacks; give it a larger max_map_keys");
	else if (!scan(line, "Attach%a %d probe", NULL) && !streq(line, "^C"))
		return LINE_ODD;
	return LINE_COMMENT;
}

static int read_line(void *context, const char *line)
{
	struct bpftrace_reader *reader = context;
	const char *keys = scan_map_name(line);
	int verdict;

	if (keys) {
		if (reader->in_entry)
			import_warn(reader->import, COUNTLESS_STACK);
		forget_entry(reader);
		snprintf(reader->map, sizeof(reader->map), "%.*s", (int)(keys - 1 - line), line);
		reader->in_entry = true;
		return read_keys(reader, keys);
	}
	verdict = read_message(reader->import, line);
	return verdict == LINE_ODD && reader->in_entry ? read_in_entry(reader, line) : verdict;
}

bool is_bpftrace_line(const char *line, u32 indent)
{
	return scan_map_name(line) || scan(line, "]: %d$", NULL);
}

int read_bpftrace(struct import *import)
{
	struct bpftrace_reader reader = { .import = import };
	int err = import_lines(import, read_line, &reader);

	import->is_cut |= reader.in_entry;
	vec_free(&reader.frames);
	vec_free(&reader.keys);
	return err ?: stacks_finish(import, "count them as in: @[kstack] = count()");
}
