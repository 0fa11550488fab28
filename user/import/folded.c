// SPDX-License-Identifier: GPL-2.0-only
/* Imports folded stacks: "outer;inner COUNT", where kernel frames may end in "_[k]". */
#include "import/importers.h"
#include "import/stacks.h"
#include "input/scan.h"
#include "util/intern.h"

#define KERNEL_MARK "_[k]"

struct folded_reader {
	struct import *import;
	bool has_marks;
};

/* Returns the part of @line before its count, or an empty span if it has no count. */
static struct span parse_line(const char *line, u64 *count)
{
	const char *end = line + strlen(line);

	while (end > line && !is_blank(end[-1]))
		end--;
	/* Some tools write whole numbers as 12.0. */
	if (!scan(end, "%d$", count) && !scan(end, "%d.0$", count))
		return (struct span){};
	while (end > line && is_blank(end[-1]))
		end--;
	return span_of(line, end);
}

static int add_frame(struct folded_reader *folded, struct span name)
{
	size_t mark = strlen(KERNEL_MARK);
	struct stack_frame frame = {};

	/* bcc puts a dash between the program's frames and the kernel's. */
	if (!name.len || span_is(name, "-"))
		return 0;
	if (name.len > mark &&
	    span_is((struct span){ name.at + name.len - mark, mark }, KERNEL_MARK)) {
		name.len -= mark;
		frame.function = import_function(folded->import, name, SPAN(""));
		folded->has_marks = true;
	} else {
		frame.function = import_non_kernel(folded->import, name);
	}
	return stack_push(folded->import, frame);
}

static int read_line(void *context, const char *line)
{
	struct folded_reader *folded = context;
	struct import *import = folded->import;
	struct chain_count count = {};
	struct span frames = parse_line(line, &count.calls);
	const char *end = line + frames.len;

	if (scan(line, "#~", NULL))
		return LINE_COMMENT;
	/* A title may end in a number too, so be stricter until a stack has been read. */
	if (!frames.len || (!import->profile->chained && !is_folded_line(line, 0)))
		return LINE_ODD;
	while (end > line) {
		const char *semicolon = memrchr(line, ';', end - line);

		if (add_frame(folded, span_of(semicolon ? semicolon + 1 : line, end)))
			return -1;
		end = semicolon ?: line;
	}
	return stack_count(import, SPAN("folded stacks"), count);
}

bool is_folded_line(const char *line, u32 indent)
{
	u64 count;
	struct span frames = parse_line(line, &count);

	return frames.len && (memchr(line, ';', frames.len) ||
			      (!is_digit(*line) && strcspn(line, " \t=") == frames.len));
}

/* For input without any "_[k]": takes every name that could be the kernel's for the kernel's. */
static void assume_kernel(struct profile *profile)
{
	vec_for_each(function, &profile->functions)
		if (is_kernel_name((struct span){ function->name, strlen(function->name) }))
			function->entry = (struct location){
				.object = profile_object(profile, intern(VMLINUX), 1),
				.offset = UNLOCATED,
			};
	profile_reindex(profile);
}

int read_folded(struct import *import)
{
	struct folded_reader folded = { import };

	if (import_lines(import, read_line, &folded))
		return -1;
	if (!folded.has_marks)
		assume_kernel(import->profile);
	return stacks_explain_none(import, "each line takes frames and a count above 0");
}
