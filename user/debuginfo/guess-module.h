/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_DEBUGINFO_GUESS_MODULE_H
#define KMAG_DEBUGINFO_GUESS_MODULE_H

#include "debuginfo/find.h"

void strays_find_modules(struct profile *profile, u32 vmlinux, struct finder *finder);

#endif
