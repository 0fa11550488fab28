/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Answers each of the explorer's queries in a forked process, which has its own copy of the loaded
 * recording. So a worker may modify that, delays no other query, and can be killed at any moment,
 * together with the programs that it has started.
 */
#ifndef KMAG_EXPLORE_WORKER_H
#define KMAG_EXPLORE_WORKER_H

#include <stdio.h>
#include <sys/types.h>

#include "util/base.h"

/* Runs in the worker. @argv has the question's options, as on a command line. */
typedef int answer_fn(void *context, const char *question, char **argv, FILE *out);

enum worker_state {
	WORKER_BUSY,
	WORKER_ANSWERED,
	WORKER_REFUSED, /* @output has the error message */
	WORKER_DIED,
	WORKER_CANCELLED,
};

struct answer_worker {
	enum worker_state state;
	pid_t pid;
	int output; /* a memfd, which the caller closes */
};

int worker_start(struct answer_worker *worker, answer_fn *answer, void *context,
		 const char *question, char **argv);
void worker_check(struct answer_worker *worker);
void worker_cancel(struct answer_worker *worker);

#endif
