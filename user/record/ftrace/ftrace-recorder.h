/* SPDX-License-Identifier: GPL-2.0-only */
/* Records with no module: the kernel's function tracer logs each call, and kmag counts the events. */
#ifndef KMAG_RECORD_FTRACE_FTRACE_RECORDER_H
#define KMAG_RECORD_FTRACE_FTRACE_RECORDER_H

#include "record/recorder.h"
#include "util/error.h"

#ifdef HAVE_LIBTRACEFS
int ftrace_recorder_open(struct recorder *recorder, const struct recorder_setup *setup);
void remove_stale_instances(void);
#else
static inline int ftrace_recorder_open(struct recorder *recorder,
				       const struct recorder_setup *setup)
{
	return fail(
		"this kmag cannot count with ftrace; build it again with libtracefs-dev installed");
}

static inline void remove_stale_instances(void)
{
}
#endif

#endif
