/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a recording of any supported format into a profile. */
#ifndef KMAG_IMPORT_FORMATS_H
#define KMAG_IMPORT_FORMATS_H

#include "input/lines.h"
#include "model/profile.h"
#include "snapshot/read.h"

/* All zeros are the defaults. */
struct read_options {
	const char *event; /* the event to read from a file of samples; NULL for the largest */
	void (*progress)(const struct lines *lines, size_t just_read);
	struct interval_use intervals;
	bool keeps_calls; /* keep function_graph's calls in order, and not only their counts */
	bool keeps_tasks; /* also count the function tracer's calls for each task */
};

/* These fill a zeroed profile, which the caller frees, even after a failure. */
int read_profile(const char *path, const struct read_options *options, struct profile *profile);
int read_format(const char *format, struct lines *lines, const char *event,
		struct profile *profile);

const char *recording_format(const char *path);

/* Would writing to @path destroy a recording? */
static inline bool is_recording(const char *path)
{
	return recording_format(path) != NULL;
}

#endif
