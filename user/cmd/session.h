/* SPDX-License-Identifier: GPL-2.0-only */
/* What "record" and "trace" share: for how long and where they run, and the running itself. */
#ifndef KMAG_CMD_SESSION_H
#define KMAG_CMD_SESSION_H

#include "cmd/live.h"
#include "read/lines.h"
#include "record/command.h"
#include "util/outfile.h"

struct session_options {
	u64 duration_ns;
	bool all, dry_run, no_resolve;
	bool vm, in_guest; /* the outer half of --vm, and the inner one */
	const char *kernel;
};

extern struct session_options session_setup;
extern const struct option session_options[];

struct session {
	char **argv; /* of the command, or NULL */
	struct live live;
	struct command command;
	struct outfile file;
	struct profile profile;

	/* Who takes the stream, if there is one; how often; and whether it has had enough. */
	stream_sink *sink;
	void *context;
	u64 tick_ns;
	bool (*is_full)(struct session *session);
};

int session_init(struct session *session, const struct arguments *arguments);
int session_run(struct session *session);
void session_end(struct session *session);
void session_resolve(struct session *session);
void session_free(struct session *session);

void search_near_kernel(void);
void add_command_words(string_list *words, const struct session *session);
int session_read_guest(struct session *session, FILE *recording,
		       int (*reader)(struct lines *lines, struct profile *profile));

#endif
