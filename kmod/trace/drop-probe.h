/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells a trace of each packet that the kernel drops. */
#ifndef KMAG_TRACE_DROP_PROBE_H
#define KMAG_TRACE_DROP_PROBE_H

#include "trace/tracer-state.h"

#ifdef CONFIG_NET

int kmag_drop_probe_attach(struct kmag_point *point);

#else

static inline int kmag_drop_probe_attach(struct kmag_point *point)
{
	return -EOPNOTSUPP;
}

#endif
#endif
