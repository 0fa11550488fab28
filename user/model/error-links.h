/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A call that fails got its error from the last call within it that returned the same error. If
 * there is none, the error arose in the call itself.
 */
#ifndef KMAG_MODEL_ERROR_LINKS_H
#define KMAG_MODEL_ERROR_LINKS_H

#include "model/profile.h"

struct error_link {
	u32 error; /* or 0 */
	u32 source; /* the call that the error came from, or NONE */
};

/* Returns a link for each call of the trace. The caller frees the array. */
struct error_link *link_errors(const struct profile *profile);

#endif
