// SPDX-License-Identifier: GPL-2.0-only
#include "model/intervals.h"
#include "snapshot/read-intervals.h"
#include "util/error.h"

int read_series(struct series_reader *reader, char *line)
{
	struct profile *profile = reader->profile;
	struct edge edge = {};
	u64 id;

	if (take_number(&line, "a series' number", UINT32_MAX, &id) ||
	    parse_edge(line, profile, &reader->last_edge, &edge))
		return -1;
	if (row_ids_find(&reader->ids, id) != NONE)
		return fail("there is a series %" PRIu64 " already", id);
	row_ids_set(&reader->ids, id, profile_add_edge(profile, edge));
	vec_extend(&reader->calls_by_edge, profile->edges.nr);
	if (profile->window.range.to_ns)
		time_window_fit(&profile->window, profile);
	return 0;
}

/* Takes SERIES:CALLS. */
static int take_interval_count(struct series_reader *reader, char **line,
			       struct interval_count *count)
{
	u64 id;

	if (!take_plain_count(line, UINT32_MAX, &id, MAX_CALLS - reader->calls, &count->calls)) {
		char *calls = next_field(line), *series = strsep(&calls, ":");

		if (!calls)
			return fail("expected SERIES:CALLS");
		if (take_number(&series, "a series' number", UINT32_MAX, &id) ||
		    take_number(&calls, "a number of calls", MAX_CALLS - reader->calls,
				&count->calls))
			return -1;
	}
	count->edge = row_ids_find(&reader->ids, id);
	if (count->edge == NONE)
		return fail("there is no series %" PRIu64, id);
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
		if (!reader->only_sums)
			vec_push(&profile->interval_counts, count);
		else if (profile->window.range.to_ns)
			time_window_add(&profile->window, profile, &interval, &count);
	}
	if (!reader->only_sums)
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
	row_ids_free(&reader->ids);
	vec_free(&reader->calls_by_edge);
	free(reader->last_edge.text);
}
