/* SPDX-License-Identifier: GPL-2.0-only */
/* What "record" and "trace" share: for how long and where they run, and the running itself. */
#ifndef KMAG_RECORD_SESSION_H
#define KMAG_RECORD_SESSION_H

#include "cli/live-options.h"
#include "record/command.h"
#include "record/save.h"

struct session_options {
	u64 duration_ns;
	bool all, dry_run, no_resolve;
	bool vm, in_guest; /* the outer half of --vm, and the inner one */
	const char *kernel, *title;
};

extern struct session_options session_setup;
extern const struct option session_options[];

struct session {
	char **argv; /* of the command, or NULL */
	struct live live;
	struct command command;
	struct outfile file;
	struct profile profile;
	bool has_failed; /* but has something to save all the same */

	/* Who takes the stream, if there is one, and how often. */
	stream_sink *sink;
	void *context;
	u64 tick_ns;
	const char *(*must_stop)(struct session *session); /* returns why, or NULL */
};

int session_init(struct session *session, const struct arguments *arguments);
int session_run(struct session *session);
void session_warn(struct session *session, const char *consequence);
void session_end(struct session *session);
void session_resolve(struct session *session);
int session_save(struct session *session, struct recording *recording);
void session_free(struct session *session);

u32 command_flags(const struct session *session);
const char *signal_reason(int number);
const char *stopped_by_signal(int number);

#endif
