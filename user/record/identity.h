/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RECORD_IDENTITY_H
#define KMAG_RECORD_IDENTITY_H

#include "model/profile.h"

void identify_objects(struct profile *profile);

#endif
