/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RECORD_SAVE_H
#define KMAG_RECORD_SAVE_H

#include "model/profile.h"
#include "util/outfile.h"

/* A recording on its way to a file. */
struct recording {
	struct profile *profile;
	FILE *intervals; /* rows that are not in @profile, or NULL */
};

int open_recording(struct outfile *file, const char *name);
int save_recording(struct outfile *file, struct recording *recording);
int save_for_host(struct outfile *file, struct recording *recording);
const char *rescue_recording(const struct recording *recording);
void drop_intervals(struct recording *recording, const char *why);

/* For a file that shows the values of @trace. */
static inline u32 privacy_of(const struct trace *trace)
{
	return trace_holds_values(trace) ? OUTFILE_PRIVATE : 0;
}

#endif
