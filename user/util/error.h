/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A function that fails leaves a sentence, with the cause and the cure, and
 * returns -1. Only the command decides what to print and when to exit.
 */
#ifndef KMAG_UTIL_ERROR_H
#define KMAG_UTIL_ERROR_H

#include "util/base.h"

/* The arguments may include last_error(), to add to it. */
void set_error(const char *fmt, ...) __printf(1, 2);
const char *last_error(void);

#define fail(...) (set_error(__VA_ARGS__), -1)

/* Something that the user should know, but that stops nothing. The program supplies this. */
void note(const char *fmt, ...) __printf(1, 2);

#endif
