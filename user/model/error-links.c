// SPDX-License-Identifier: GPL-2.0-only
#include "model/errno-results.h"
#include "model/error-links.h"

struct error_link *link_errors(const struct profile *profile)
{
	const struct trace *trace = &profile->trace;
	struct error_link *links = xcalloc(trace->calls.nr, sizeof(*links));

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		bool doubtful = false;
		u32 error = call_errno(trace, call, &doubtful);
		bool passed_on = error && call_passes_errno_up(profile, call) &&
				 links[call->parent].error;

		/* A clone's result is believed only if its caller returns the same. */
		links[i] = (struct error_link){ doubtful && !passed_on ? 0 : error, NONE };
		if (passed_on)
			links[call->parent].source = i;
	}
	return links;
}
