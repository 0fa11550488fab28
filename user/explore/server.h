/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * HTTP on the loopback address. Below /TOKEN/ are the files that are built into
 * the program, and below /TOKEN/ask/ the questions. No path names a file on disk.
 */
#ifndef KMAG_EXPLORE_SERVER_H
#define KMAG_EXPLORE_SERVER_H

#include "explore/worker.h"

#define SERVER_ADDRESS "127.0.0.1"

struct server {
	u32 port; /* with 0, server_listen() puts a free one here */
	const char *token;
	u64 timeout_ns; /* for an answer */
	answer_fn *answer;
	int listener;
};

int server_check(void);
int server_listen(struct server *server);
int server_run(const struct server *server);

#endif
