/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a trace from the steps of a flight recording, so that the views of a trace can show it. */
#ifndef KMAG_TRACE_FLIGHT_CALLS_H
#define KMAG_TRACE_FLIGHT_CALLS_H

#include "model/profile.h"

/* The names of the marks among the calls. */
#define MARK_ASLEEP "[asleep]"
#define MARK_PREEMPTED "[preempted]"
#define MARK_UNCHAINED "[unchained calls]"
#define MARK_TRIGGER "[trigger]"

struct flight_calls {
	struct trace trace;
	index_list chains; /* for each call; NONE for a mark */

	/* Where the trigger lies among the calls. Each is NONE if the rings do not show it. */
	u32 syscall; /* the system call that was the trigger, or in which that came */
	u32 mark;
	u32 task;
};

/* With @raw, no tail call is repaired. */
void flight_calls_init(struct flight_calls *calls, const struct profile *profile, bool raw);
void flight_calls_free(struct flight_calls *calls);

#endif
