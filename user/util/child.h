/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs an external filter, such as dot or gnuplot, with a time limit. */
#ifndef KMAG_UTIL_CHILD_H
#define KMAG_UTIL_CHILD_H

#include <stdio.h>

#include "util/base.h"

/* A program that turns its standard input into its standard output. */
struct child {
	const char *const *argv;
	const char *package; /* the Debian package that has the program */
	unsigned int timeout_s;
	const char *if_slow; /* advice to print after a time-out */
};

int child_check(const struct child *child);
int child_run(const struct child *child, const char *input, size_t size, FILE *output);

#endif
