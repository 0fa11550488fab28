// SPDX-License-Identifier: GPL-2.0-only
#include "model/intervals.h"

static u64 calls_before(const struct interval *interval, const struct interval_count *count, u64 ns)
{
	u64 length = interval->to_ns - interval->from_ns, phase;

	if (ns <= interval->from_ns)
		return 0;
	if (ns >= interval->to_ns)
		return count->calls;
	/*
	 * If all edges rounded alike, those with one call would all have it at the same instant.
	 * Multiples of the golden ratio spread the points at which they round up evenly.
	 */
	phase = (count->edge + interval->from_ns) * 0x9e3779b97f4a7c15ULL;
	phase = (unsigned __int128)phase * length >> 64;
	return ((unsigned __int128)count->calls * (ns - interval->from_ns) + phase) / length;
}

/*
 * An interval does not say when its calls ran, so they are taken as evenly spread. Each falls at
 * one instant, so the calls of adjacent ranges add up exactly.
 */
u64 interval_calls_in(const struct interval *interval, const struct interval_count *count,
		      struct time_range range)
{
	return calls_before(interval, count, range.to_ns) -
	       calls_before(interval, count, range.from_ns);
}

/* Give @window a place for each edge and each pair that @profile has by now. */
void time_window_fit(struct time_window *window, const struct profile *profile)
{
	vec_extend(&window->calls, profile->edges.nr);
	vec_extend(&window->is_near, profile->edges.nr);
	vec_extend(&window->spans, profile->pairs.nr);
}

void time_window_add(struct time_window *window, const struct profile *profile,
		     const struct interval *interval, const struct interval_count *count)
{
	struct time_range range = window->range;

	span_include(&window->spans.at[profile->edges.at[count->edge].pair], interval->from_ns,
		     interval->to_ns);
	if (!interval_overlaps(interval, range))
		return;
	window->calls.at[count->edge] += interval_calls_in(interval, count, range);
	window->is_near.at[count->edge] = true;
	window->cuts_interval |= interval->from_ns < range.from_ns || interval->to_ns > range.to_ns;
}

/*
 * Return the window of @range. If @profile was read for that range, it has the window already.
 * Otherwise its intervals are added up in the zeroed @scratch, which the caller frees.
 */
const struct time_window *profile_window(const struct profile *profile, struct time_range range,
					 struct time_window *scratch)
{
	if (profile->window.range.to_ns)
		return &profile->window;
	scratch->range = range;
	time_window_fit(scratch, profile);
	vec_for_each(interval, &profile->intervals)
		for (u32 i = 0; i < interval->nr_counts; i++)
			time_window_add(scratch, profile, interval,
					&profile->interval_counts.at[interval->first_count + i]);
	return scratch;
}
