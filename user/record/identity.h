/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds out which builds of the kernel and its modules are running. */
#ifndef KMAG_RECORD_IDENTITY_H
#define KMAG_RECORD_IDENTITY_H

#include "model/profile.h"

void identify_objects(struct profile *profile);
u32 find_build_mismatch(const struct profile *expected, const index_list *objects,
			const char **running_id);

#endif
