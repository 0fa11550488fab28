/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Error reporting. A function that fails stores a message, which names the cause and the cure, and
 * returns an enum error. Only the command prints the message and exits.
 */
#ifndef KMAG_UTIL_ERROR_H
#define KMAG_UTIL_ERROR_H

#include "util/base.h"

/* Stores this thread's error message. An argument may be last_error(), to add context to it. */
void set_error(const char *fmt, ...) __printf(1, 2);
const char *last_error(void);

enum error {
	ERR_FAILED = -1,
	ERR_USAGE = -2, /* the command line is wrong */
	ERR_EMPTY = -3, /* nothing in the recording is selected */
};

#define fail(...) (set_error(__VA_ARGS__), ERR_FAILED)
#define usage_error(...) (set_error(__VA_ARGS__), ERR_USAGE)

#endif
