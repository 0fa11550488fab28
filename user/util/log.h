/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes notes and progress to standard error. No other shared code uses the standard streams. */
#ifndef KMAG_UTIL_LOG_H
#define KMAG_UTIL_LOG_H

#include "util/base.h"

/* Prints a message that does not stop the command. */
void note(const char *fmt, ...) __printf(1, 2);

/*
 * Shows a status line that the next message replaces. Returns false, and shows nothing, if
 * standard error is not a terminal.
 */
bool progress_show(const char *fmt, ...) __printf(1, 2);
void progress_clear(void);

char *capture_stdout(void (*print)(void *context), void *context);

#endif
