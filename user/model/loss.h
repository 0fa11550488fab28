/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that a recording lacks, and the cure, in the words of the tool that recorded it. */
#ifndef KMAG_MODEL_LOSS_H
#define KMAG_MODEL_LOSS_H

#include "model/profile.h"

enum recorder_kind {
	RECORDER_MODULE, /* kmag.ko, set up by its parameters and read from debugfs */
	RECORDER_RECORD,
	RECORDER_TRACE,
	RECORDER_FTRACE,
	RECORDER_PERF,
	RECORDER_OTHER,
	NR_RECORDERS,
};

/* How a snapshot spells each kind of recorder. */
extern const char *const recorder_names[NR_RECORDERS];

/* These return a bit for each kind of recorder that dropped calls, or that ran out of chains. */
u32 who_dropped(const struct profile *profile);
u32 who_unchained(const struct profile *profile);

const char *larger_tables(const struct profile *profile);
void profile_add_alerts(const struct profile *profile, string_list *alerts);

#endif
