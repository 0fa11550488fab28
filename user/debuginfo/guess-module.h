/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_DEBUGINFO_GUESS_MODULE_H
#define KMAG_DEBUGINFO_GUESS_MODULE_H

#include "debuginfo/debug-finder.h"

void guess_modules(struct profile *profile, u32 vmlinux, struct debug_finder *finder);

#endif
