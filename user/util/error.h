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

/* The program supplies the rest. A note is something to know that stops nothing. */
void note(const char *fmt, ...) __printf(1, 2);

/* A line that the next message replaces. Returns false, having shown nothing, without a terminal. */
bool progress_show(const char *fmt, ...) __printf(1, 2);
void progress_clear(void);

#endif
