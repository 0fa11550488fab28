/* SPDX-License-Identifier: GPL-2.0-only */
/* One fprobe serves all call points of a batch, so that the kernel is patched only once. */
#ifndef KMAG_TRACE_FPROBE_H
#define KMAG_TRACE_FPROBE_H

#include <linux/suspend.h>

#include "trace/tracer-state.h"

/*
 * function_graph adds and removes a notifier for suspend, which waits for a suspend that has begun;
 * and that waits for kmag_lock. So whoever attaches or detaches takes this lock before kmag_lock.
 */
static inline unsigned int kmag_fprobe_lock_sleep(void)
{
	return KMAG_FPROBE_ON_FGRAPH ? lock_system_sleep() : 0;
}

static inline void kmag_fprobe_unlock_sleep(unsigned int flags)
{
	if (KMAG_FPROBE_ON_FGRAPH)
		unlock_system_sleep(flags);
}

#if KMAG_HAVE_FPROBE

int kmag_fprobe_attach(struct kmag_tracer *tracer, struct kmag_batch *batch);
void kmag_fprobe_detach(struct kmag_tracer *tracer, struct kmag_batch *batch);
int kmag_fprobe_pause(struct kmag_batch *batch);
int kmag_fprobe_resume(struct kmag_batch *batch);
u64 kmag_fprobe_missed(const struct kmag_batch *batch);

#else

static inline int kmag_fprobe_attach(struct kmag_tracer *tracer, struct kmag_batch *batch)
{
	return 0;
}

static inline void kmag_fprobe_detach(struct kmag_tracer *tracer, struct kmag_batch *batch)
{
}

static inline int kmag_fprobe_pause(struct kmag_batch *batch)
{
	return 0;
}

static inline int kmag_fprobe_resume(struct kmag_batch *batch)
{
	return 0;
}

static inline u64 kmag_fprobe_missed(const struct kmag_batch *batch)
{
	return 0;
}

#endif
#endif
