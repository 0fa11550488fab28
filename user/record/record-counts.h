/* SPDX-License-Identifier: GPL-2.0-only */
/* Records call counts, on this machine or in a guest, and saves them. */
#ifndef KMAG_RECORD_RECORD_COUNTS_H
#define KMAG_RECORD_RECORD_COUNTS_H

#include "record/session.h"

/* Called for a recording that has been saved as @options say. */
typedef void saved_fn(const struct profile *profile, const struct session_options *options);

int record_counts(const struct session_options *options, const string_list *guest_options,
		  saved_fn *saved);
int print_hooks(FILE *out, const struct session_options *options);

#endif
