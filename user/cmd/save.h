/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_CMD_SAVE_H
#define KMAG_CMD_SAVE_H

#include "profile/profile.h"
#include "util/outfile.h"

int save_recording(struct outfile *file, const struct profile *profile, FILE *intervals);

#endif
