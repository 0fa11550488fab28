/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of a trace as text. The results are interned, unless a comment says otherwise. */
#ifndef KMAG_TRACE_TRACE_TEXT_H
#define KMAG_TRACE_TRACE_TEXT_H

#include "trace/trace-view.h"

const char *position_text(struct position position);
const char *frame_text(const struct call_frame *frame);
const char *task_text(const struct task *task);

const char *blame_text(const struct trace_view *view, const struct change *change);

/* values_text() returns "a=1, b=#2", which the caller frees. result_text() may return NULL. */
char *values_text(const struct trace *trace, const struct traced_call *call);
const char *result_text(const struct trace *trace, const struct traced_call *call,
			struct short_text *buffer);
bool call_has_result(const struct trace *trace, const struct traced_call *call,
		     const struct variable *result);

/* The words for each enum bound in outputs for programs. BOUND_NONE has NULL. */
extern const char *const bound_names[];

struct short_text bounded_text(u64 ns, enum bound bound);

#endif
