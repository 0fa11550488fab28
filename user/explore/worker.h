/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each question is answered by a process of its own, with a copy of the loaded
 * recording. So it may change what it likes, holds up no other question, and can
 * be ended at any moment, together with the programs that it has started.
 */
#ifndef KMAG_EXPLORE_WORKER_H
#define KMAG_EXPLORE_WORKER_H

#include <stdio.h>
#include <sys/types.h>

#include "util/base.h"

/* Runs in the worker. @argv has the question's options, as on a command line. */
typedef int answer_fn(const char *question, char **argv, FILE *out);

enum worker_state {
	WORKER_BUSY,
	WORKER_ANSWERED,
	WORKER_REFUSED, /* its output says why */
	WORKER_DIED,
	WORKER_CANCELLED,
};

struct worker {
	enum worker_state state;
	pid_t pid;
	int output; /* a file in memory, which the caller closes */
};

int worker_start(struct worker *worker, answer_fn *answer, const char *question, char **argv);
void worker_check(struct worker *worker);
void worker_cancel(struct worker *worker);

#endif
