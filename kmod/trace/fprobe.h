/* SPDX-License-Identifier: GPL-2.0-only */
/* One fprobe serves all call points of a tracer, so that the kernel is patched only once. */
#ifndef KMAG_TRACE_FPROBE_H
#define KMAG_TRACE_FPROBE_H

#include "trace/tracer-state.h"

#if KMAG_HAVE_FPROBE

int kmag_fprobe_attach(struct kmag_tracer *tracer);
void kmag_fprobe_detach(struct kmag_tracer *tracer);
int kmag_fprobe_pause(struct kmag_tracer *tracer);
int kmag_fprobe_resume(struct kmag_tracer *tracer);
u64 kmag_fprobe_missed(const struct kmag_tracer *tracer);

#else

static inline int kmag_fprobe_attach(struct kmag_tracer *tracer)
{
	return 0;
}

static inline void kmag_fprobe_detach(struct kmag_tracer *tracer)
{
}

static inline int kmag_fprobe_pause(struct kmag_tracer *tracer)
{
	return 0;
}

static inline int kmag_fprobe_resume(struct kmag_tracer *tracer)
{
	return 0;
}

static inline u64 kmag_fprobe_missed(const struct kmag_tracer *tracer)
{
	return 0;
}

#endif
#endif
