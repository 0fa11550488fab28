/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Guesses the module of a function, which most tracers do not print. A name that vmlinux lacks
 * goes to the module that defines it and the greatest number of other such names.
 */
#ifndef KMAG_DEBUGINFO_GUESS_MODULE_H
#define KMAG_DEBUGINFO_GUESS_MODULE_H

#include "debuginfo/debug-finder.h"

void guess_modules(struct profile *profile, u32 vmlinux, struct debug_finder *finder);

#endif
