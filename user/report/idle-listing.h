/* SPDX-License-Identifier: GPL-2.0-only */
/* Listings of functions that were not seen to run, which only the debug files know. */
#ifndef KMAG_REPORT_IDLE_LISTING_H
#define KMAG_REPORT_IDLE_LISTING_H

#include "report/coverage.h"
#include "report/listing.h"

int select_with_idle(struct coverage *idle, struct loaded_recording *recording,
		     const struct load_options *options, u32 flags, const string_list *globs);
void add_idle_listings(listing_list *listings, const struct coverage *idle);

#endif
