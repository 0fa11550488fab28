// SPDX-License-Identifier: GPL-2.0-only
#include "snapshot/read-fields.h"
#include "snapshot/read-intervals.h"
#include "util/error.h"

int read_series(struct series_reader *reader, char *line)
{
	struct edge edge = {};
	u64 id;

	if (take_number(&line, "a series' number", UINT32_MAX, &id) ||
	    take_edge(&line, reader->profile, &edge) || take_end(&line))
		return -1;
	if (keymap_add(&reader->ids, KEY(id)) != reader->edges.nr)
		return fail("there is a series %" PRIu64 " already", id);
	vec_push(&reader->edges, profile_add_edge(reader->profile, edge));
	while (reader->calls_by_edge.nr < reader->profile->edges.nr)
		vec_push(&reader->calls_by_edge, 0);
	return 0;
}

/* Takes SERIES:CALLS. */
static int take_interval_count(struct series_reader *reader, char **line,
			       struct interval_count *count)
{
	char *calls = next_field(line), *series = strsep(&calls, ":");
	u32 index;
	u64 id;

	if (!calls)
		return fail("expected SERIES:CALLS");
	if (take_number(&series, "a series' number", UINT32_MAX, &id) ||
	    take_number(&calls, "a number of calls", MAX_CALLS - reader->calls, &count->calls))
		return -1;
	index = keymap_find(&reader->ids, KEY(id));
	if (index == NONE)
		return fail("there is no series %" PRIu64, id);
	count->edge = reader->edges.at[index];
	reader->calls_by_edge.at[count->edge] += count->calls;
	reader->calls += count->calls;
	return 0;
}

int read_interval(struct series_reader *reader, char *line)
{
	struct profile *profile = reader->profile;
	struct interval interval = { .first_count = profile->interval_counts.nr };
	struct interval_count count;

	if (take_number(&line, "a start in nanoseconds", INT64_MAX, &interval.from_ns) ||
	    take_number(&line, "an end in nanoseconds", INT64_MAX, &interval.to_ns))
		return -1;
	if (interval.to_ns < interval.from_ns)
		return fail("the interval ends before it starts");
	for (; *line; interval.nr_counts++) {
		if (take_interval_count(reader, &line, &count))
			return -1;
		if (!reader->only_adds_up)
			vec_push(&profile->interval_counts, count);
	}
	if (!reader->only_adds_up)
		vec_push(&profile->intervals, interval);
	return 0;
}

/* Reads whole lines of the module's interval stream. @reader is a struct series_reader. */
int read_stream(void *reader, char *lines, size_t size)
{
	char *end;

	for (; (end = memchr(lines, '\n', size)); size -= end + 1 - lines, lines = end + 1) {
		char *line = lines;

		*end = '\0';
		if (streq(next_field(&line), "series") ? read_series(reader, line) :
							 read_interval(reader, line))
			return -1;
	}
	return 0;
}

void series_reader_free(struct series_reader *reader)
{
	keymap_free(&reader->ids);
	vec_free(&reader->edges);
	vec_free(&reader->calls_by_edge);
}
