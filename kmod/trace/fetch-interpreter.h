/* SPDX-License-Identifier: GPL-2.0-only */
/* Fetch programs capture the values of an event; <kmag/trace.h> describes their ops. */
#ifndef KMAG_TRACE_FETCH_INTERPRETER_H
#define KMAG_TRACE_FETCH_INTERPRETER_H

#include <kmag/trace.h>
#include <linux/ptrace.h>

#include "base/range.h"

/* The most bytes of a call's or a hit's event that do not come from its program. */
#define KMAG_FIXED_BYTES (sizeof(struct kmag_event) + 3 * sizeof(u64))

/* A program that has been checked. */
struct kmag_fetch {
	const struct kmag_op *ops;
	unsigned int nr_ops;
	unsigned int max_bytes; /* the most that it adds to an event */
	bool has_memories; /* it uses them */
};

/* The state that a program reads. */
struct kmag_fetch_ctx {
	struct pt_regs *regs;
	unsigned long ip; /* a line's probed instruction, or 0; @regs may point past it */
	struct kmag_range function; /* the function that holds that instruction */
	bool in_task; /* task context: the current task's user memory may be read */
	u64 *memories; /* KMAG_MEMORIES words that an entry saves for its return */
};

int kmag_fetch_init(struct kmag_fetch *fetch, struct kmag_program program,
		    const struct kmag_op *ops, unsigned int nr_ops);
bool kmag_fetch_holds(const struct kmag_fetch *fetch, const struct kmag_fetch_ctx *ctx);
u64 *kmag_fetch_run(const struct kmag_fetch *fetch, const struct kmag_fetch_ctx *ctx, u64 *out,
		    u64 *faults);

#endif
