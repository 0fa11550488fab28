/* SPDX-License-Identifier: GPL-2.0-only */
/* Saves a recording as a snapshot, with fallbacks for a full disk. */
#ifndef KMAG_RECORD_SAVE_H
#define KMAG_RECORD_SAVE_H

#include "model/profile.h"
#include "util/outfile.h"

/* A recording that is about to be written. */
struct pending_snapshot {
	struct profile *profile;
	FILE *intervals; /* interval rows that are kept on disk and not in @profile, or NULL */
};

int open_recording(struct outfile *file, const char *name);
int save_recording(struct outfile *file, struct pending_snapshot *snapshot);
int save_for_host(struct outfile *file, struct pending_snapshot *snapshot);
const char *rescue_recording(const struct pending_snapshot *snapshot);
void drop_intervals(struct pending_snapshot *snapshot, const char *why);

/* The outfile flags for an output of @trace. Values from kernel memory make the file private. */
static inline u32 trace_privacy_flags(const struct trace *trace)
{
	return trace_holds_values(trace) ? OUTFILE_PRIVATE : 0;
}

#endif
