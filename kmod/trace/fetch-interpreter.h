/* SPDX-License-Identifier: GPL-2.0-only */
/* The programs that capture values; <kmag/trace.h> describes their ops. */
#ifndef KMAG_TRACE_FETCH_INTERPRETER_H
#define KMAG_TRACE_FETCH_INTERPRETER_H

#include <kmag/trace.h>
#include <linux/ptrace.h>

#include "base/range.h"

/* A program that has been checked. */
struct kmag_fetch {
	const struct kmag_op *ops;
	unsigned int nr_ops;
	unsigned int max_bytes; /* bytes that it may put */
};

/* What a program runs on. */
struct kmag_fetch_ctx {
	struct pt_regs *regs;
	unsigned long ip; /* of a line; @regs may have one past it */
	struct kmag_range function; /* that holds the line */
	bool in_task; /* so that the memory of the current task means something */
	u64 *memories; /* KMAG_MEMORIES of them */
};

int kmag_fetch_init(struct kmag_fetch *fetch, struct kmag_program program,
		    const struct kmag_op *ops, unsigned int nr_ops);
bool kmag_fetch_holds(const struct kmag_fetch *fetch, const struct kmag_fetch_ctx *ctx);
u64 *kmag_fetch_run(const struct kmag_fetch *fetch, const struct kmag_fetch_ctx *ctx, u64 *out,
		    u64 *faults);

#endif
