/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_UTIL_CHILD_H
#define KMAG_UTIL_CHILD_H

#include <stdio.h>

#include "util/base.h"

/* A program that turns its standard input into its standard output. */
struct child {
	const char *const *argv;
	const char *package; /* to install if it is missing */
	unsigned int timeout_s;
	const char *if_slow; /* the cure for a time-out */
};

bool child_exists(const char *program);
int child_check(const struct child *child);
int child_run(const struct child *child, const char *input, size_t size, FILE *output);

#endif
