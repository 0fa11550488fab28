/* SPDX-License-Identifier: GPL-2.0-only */
/* What every output says about the recording that it shows. */
#ifndef KMAG_MODEL_CAPTION_H
#define KMAG_MODEL_CAPTION_H

#include "model/metric.h"
#include "model/profile.h"

/* A message names this many objects that lack a debug file, and counts the rest. */
#define MAX_OBJECTS_NAMED 3

struct caption {
	const struct profile *profile;
	const struct metric *metric; /* of the numbers that are shown */
	const char *title; /* in place of the profile's summary, or NULL */
	const char *selection; /* as options, or NULL if everything is selected */
	string_list alerts; /* what was lost, and the recording's warnings */
	string_list remarks; /* what else a reader must know to read the numbers right */
	const char *unrepaired; /* the one of @remarks on missing debug files, or NULL */
};

const char *profile_lacks(const struct profile *profile);
void caption_init(struct caption *caption, const struct profile *profile, const char *selection);
void caption_copy(struct caption *copy, const struct caption *caption);
void caption_free(struct caption *caption);
const char *caption_title(const struct caption *caption);
const char *caption_shortfall(const struct caption *caption, u64 shown, u64 all);

const char *profile_summary(const struct profile *profile);
const char *profile_hook_limits(const struct profile *profile);

#endif
