/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decides which trees of calls reach the ring, for a tracer that has roots or keeps only the failed
 * or the slow ones.
 */
#ifndef KMAG_TRACE_RETENTION_H
#define KMAG_TRACE_RETENTION_H

#include "trace/cpu-writer.h"

u64 kmag_retention_bytes(const struct kmag_trace_setup *setup);
int kmag_retention_init(struct kmag_tracer *tracer, const struct kmag_trace_setup *setup);
void kmag_retention_detach(struct kmag_tracer *tracer);
void kmag_retention_destroy(struct kmag_tracer *tracer);
void kmag_retention_spill_current(struct kmag_tracer *tracer);
int kmag_retention_flush(struct kmag_tracer *tracer);

/* These belong between kmag_write_begin() and kmag_write_end(), for a tree of the current task. */
struct kmag_call_tree *kmag_call_tree_begin(struct kmag_tracer *tracer, u64 call);
void kmag_call_tree_publish(struct kmag_tracer *tracer, struct kmag_call_tree *tree,
			    enum kmag_call_tree_state state);
void kmag_call_tree_note_return(struct kmag_call_tree *tree, const struct kmag_point *point,
				u64 call, struct pt_regs *regs);

static inline bool kmag_is_speculative(const struct kmag_call_tree *tree)
{
	return tree && tree->state == KMAG_TREE_SPECULATIVE;
}

#endif
