/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The explorer's HTTP server, on the loopback address. /TOKEN/ serves the files that are built
 * into the program, and /TOKEN/ask/ the queries of api.c. No URL names a file on disk.
 */
#ifndef KMAG_EXPLORE_SERVER_H
#define KMAG_EXPLORE_SERVER_H

#include "explore/worker.h"

#define SERVER_ADDRESS "127.0.0.1"

struct server {
	u32 port; /* if 0, server_listen() sets it to a free port */
	const char *token;
	u64 timeout_ns; /* the time limit for one answer */
	answer_fn *answer;
	void *context; /* for @answer */
	int listener;
};

int server_check(void);
int server_listen(struct server *server);
int server_run(const struct server *server);

#endif
