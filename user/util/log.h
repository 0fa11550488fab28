/* SPDX-License-Identifier: GPL-2.0-only */
/* The log: all that kmag writes to standard error. */
#ifndef KMAG_UTIL_LOG_H
#define KMAG_UTIL_LOG_H

#include "util/base.h"

/* Tell the user something that does not stop the command. */
void note(const char *fmt, ...) __printf(1, 2);

/* Show a line that the next message replaces. Without a terminal, shows nothing and returns false. */
bool progress_show(const char *fmt, ...) __printf(1, 2);
void progress_clear(void);

#endif
