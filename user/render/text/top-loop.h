/* SPDX-License-Identifier: GPL-2.0-only */
/* Shows the call rates of the running kernel, updated once in each interval. */
#ifndef KMAG_RENDER_TEXT_TOP_LOOP_H
#define KMAG_RENDER_TEXT_TOP_LOOP_H

#include <stdio.h>

#include "record/attach.h"
#include "report/rates.h"

struct top_options {
	struct attach_options attach; /* its interval is the time between updates */
	enum rates_order order;
	bool batch; /* print each update, rather than draw on the terminal */
	u32 limit; /* functions in a printed update */
	u32 nr_updates; /* after which to stop; UINT32_MAX for no limit */
	u64 duration_ns; /* after which to stop; 0 for no limit */
};

int top_run(FILE *out, const struct top_options *options);

#endif
