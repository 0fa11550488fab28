// SPDX-License-Identifier: GPL-2.0-only
#include <assert.h>
#include <stdio.h>

#include "line-text.h"

#include "debuginfo/line-table.h"

/* Copies @bytes to their own allocation, so that the sanitizer sees a read past either end. */
static struct bytes copy_of(struct bytes bytes)
{
	size_t size = bytes_left(&bytes);
	u8 *copy = size ? memcpy(xcalloc(size, 1), bytes.at, size) : NULL;

	return (struct bytes){ copy, copy ? copy + size : NULL };
}

static void print_range(void *out, u64 start, u64 end, u64 file, u32 line)
{
	assert(start < end);
	fprintf(out, "%" PRIx64 "-%" PRIx64 " %" PRIu64 ":%u ", start, end, file, line);
}

/* Goes on after a table has failed to open, as the reader's callers do. */
struct line_text line_text_of(struct line_input input)
{
	struct debug_file debug = { .sections = { [DEBUG_LINE] = copy_of(input.line),
						  [DEBUG_LINE_STR] = copy_of(input.line_str),
						  [DEBUG_STR] = copy_of(input.str) } };
	struct line_table table;
	struct line_text text = { line_table_open(&table, &debug, input.offset) };
	size_t size;
	FILE *out = open_memstream(&text.files, &size);

	vec_for_each(file, &table.files)
		fprintf(out, "%s%s%s ", file->dir ?: "", file->dir ? "/" : "", file->name ?: "-");
	fclose(out);
	out = open_memstream(&text.ranges, &size);
	line_table_run(&table, print_range, out);
	fclose(out);
	assert(text.opened || !(*text.files || *text.ranges));

	line_table_free(&table);
	for (size_t i = 0; i < ARRAY_SIZE(debug.sections); i++)
		free((void *)debug.sections[i].at);
	return text;
}

/*
 * A fuzzer's sample is one table, followed by the strings that it refers to. Also checks that the
 * table's first three quarters yield a prefix of its ranges, whatever it holds.
 */
struct line_text line_text_of_sample(const u8 *data, size_t size)
{
	struct bytes strings = { data, data + size };
	struct line_text whole, part;
	struct line_input input;
	u32 offset_size;

	take_unit(&strings, &offset_size);
	input = (struct line_input){ { data, strings.at }, strings, strings };
	whole = line_text_of(input);
	input.line.end -= bytes_left(&input.line) / 4;
	part = line_text_of(input);
	assert(skip_prefix(whole.ranges, part.ranges));
	line_text_free(&part);
	return whole;
}

void line_text_free(struct line_text *text)
{
	free(text->files);
	free(text->ranges);
}
