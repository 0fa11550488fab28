/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs an external filter, such as dot or gnuplot, with a time limit. */
#ifndef KMAG_UTIL_CHILD_H
#define KMAG_UTIL_CHILD_H

#include <stdio.h>
#include <sys/types.h>

#include "util/base.h"

/* A program that turns its standard input into its standard output. */
struct child {
	const char *const *argv;
	const char *package; /* the Debian package that has the program */
	unsigned int timeout_s;
	const char *if_slow; /* advice to print after a time-out */
};

/* A child that waits for its input. Zeroed, it has not been started. */
struct child_process {
	pid_t pid;
	int in, out, errors;
};

int child_check(const struct child *child);
int child_start(struct child_process *process, const struct child *child);
int child_run(struct child_process *process, const struct child *child, const char *input,
	      size_t size, FILE *output);
void child_cancel(struct child_process *process);

#endif
