/* SPDX-License-Identifier: GPL-2.0-only */
/* Records call counts, on this machine or in a guest, and saves them. */
#ifndef KMAG_RECORD_RECORD_COUNTS_H
#define KMAG_RECORD_RECORD_COUNTS_H

#include "record/session.h"

int record_counts(const struct session_options *options, const string_list *guest_options);
int print_hooks(FILE *out, const struct session_options *options);

#endif
