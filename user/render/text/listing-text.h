/* SPDX-License-Identifier: GPL-2.0-only */
/* A function's source, with each call's count and targets beside its line. */
#ifndef KMAG_RENDER_TEXT_LISTING_TEXT_H
#define KMAG_RENDER_TEXT_LISTING_TEXT_H

#include <stdio.h>

#include "report/listing.h"

void render_listing(FILE *out, const struct metric *metric, const struct listing *listing,
		    const string_list *source);

#endif
