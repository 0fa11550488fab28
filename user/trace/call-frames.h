/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The functions that a traced call passed through without being traced themselves: its direct
 * caller, the functions inlined there, and those that left the stack by a tail call. For a hit,
 * they are its whole backtrace.
 */
#ifndef KMAG_TRACE_CALL_FRAMES_H
#define KMAG_TRACE_CALL_FRAMES_H

#include "graph/tail-calls.h"

struct call_frame {
	u32 function; /* the symbol whose code this is */
	const char *name;
	struct position defined;
	struct position at; /* where it calls the next frame inwards */
	bool is_inlined, is_jump;
};

typedef VEC(struct call_frame) call_frame_list;

/* The innermost comes first, and the list ends before the call's traced caller. Free it. */
call_frame_list frames_above(const struct profile *profile, const struct trace *trace,
			     const struct repair *repair, const struct traced_call *call);

#endif
