/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that intervals have in a range of time. */
#ifndef KMAG_MODEL_INTERVALS_H
#define KMAG_MODEL_INTERVALS_H

#include "model/profile.h"

/* An interval of no length counts as the nanosecond at its start. */
static inline bool interval_overlaps(const struct interval *interval, struct time_range range)
{
	return interval->from_ns < range.to_ns &&
	       MAX(interval->to_ns, interval->from_ns + 1) > range.from_ns;
}

/* A zeroed @span is empty. */
static inline void span_include(struct time_range *span, u64 from_ns, u64 to_ns)
{
	span->from_ns = span->to_ns ? MIN(span->from_ns, from_ns) : from_ns;
	span->to_ns = MAX(span->to_ns, to_ns);
}

u64 interval_calls_in(const struct interval *interval, const struct interval_count *count,
		      struct time_range range);

void time_window_fit(struct time_window *window, const struct profile *profile);
void time_window_add(struct time_window *window, const struct profile *profile,
		     const struct interval *interval, const struct interval_count *count);
const struct time_window *profile_window(const struct profile *profile, struct time_range range,
					 struct time_window *scratch);

#endif
