/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The part of a profile that "record --last" adds: what each CPU's ring held, and what froze the
 * rings. A call is the number of its chain. trace/flight-calls.h makes a trace of them.
 */
#ifndef KMAG_MODEL_FLIGHT_H
#define KMAG_MODEL_FLIGHT_H

#include <kmag/format.h>

#include "util/base.h"

/* A result that a ring has no room for, such as an address. */
#define LARGE_RESULT INT32_MIN

/* A task's time on a CPU. */
struct turn {
	u32 cpu, pid;
	const char *name;
	u32 number; /* how often the task had left a CPU before */
};

struct step {
	u64 ns; /* since the start of the recording */
	u32 turn;
	enum kmag_step kind;
	union {
		u32 chain; /* that was called, or in which the task left its CPU; or NONE */
		int32_t result; /* of KMAG_STEP_RETURN */
	};
};

struct trigger {
	enum kmag_trigger_kind kind;
	struct turn turn;
	u64 ns;
	u32 chain; /* in which it happened, or NONE */
	u64 value; /* the nanoseconds of a slow system call, or an errno */
	const char *syscall; /* its name, or else its number; or NULL */
	const char *text; /* of a warning or a death; the function of an unchained call; or NULL */
};

/* Zeroed, it means that there were no rings. */
struct flight {
	u32 entries; /* in each ring */
	bool is_all; /* the profile counts only these calls, as it comes from a dying kernel */
	bool has_trigger;
	struct trigger trigger;
	VEC(struct turn) turns;
	VEC(struct step) steps; /* CPU by CPU, and by time */
	u32 no_function; /* the profile's "[unknown]", for steps in no chain */
};

struct profile;

static inline bool trigger_ends_syscall(const struct trigger *trigger)
{
	return trigger->kind == KMAG_TRIGGER_SLOW || trigger->kind == KMAG_TRIGGER_ERRNO;
}

static inline void flight_free(struct flight *flight)
{
	vec_free(&flight->turns);
	vec_free(&flight->steps);
	*flight = (struct flight){};
}

u64 flight_nr_calls(const struct flight *flight);
void flight_count_calls(struct profile *profile);
const char *trigger_text(const struct profile *profile);

#endif
