/* SPDX-License-Identifier: GPL-2.0-only */
/* Where and when some functions ran in a whole recording, whatever is selected. */
#ifndef KMAG_MODEL_ACTIVITY_H
#define KMAG_MODEL_ACTIVITY_H

#include "model/selection.h"

/* A function ran if it was called, or if it made a call. */
struct activity {
	u32 contexts; /* 0 if none of the functions ran */
	struct cpu_set cpus;
	struct time_range time; /* zeroed if unknown; intervals give it only if a time is selected */
	bool is_counted; /* they have calls of their own */
	bool is_selected; /* they ran on the selection's CPUs, in its contexts and in its time */
	bool is_near; /* they ran in an interval that the selection takes a part of */
};

/* @which chooses the functions, and @selection the CPUs, the contexts and the time. */
void find_activity(struct activity *activity, const struct profile *profile,
		   const struct selection *which, const struct selection *selection);

#endif
