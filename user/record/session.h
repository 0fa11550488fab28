/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of "kmag record" or "kmag trace": its command, its end, and the saving of its result. */
#ifndef KMAG_RECORD_SESSION_H
#define KMAG_RECORD_SESSION_H

#include "record/attach.h"
#include "record/command.h"
#include "record/save.h"

struct session_options {
	struct attach_options attach;
	char **command; /* to run and record, or NULL */
	const char *output; /* NULL to save nothing */
	const char *title;
	u64 duration_ns; /* 0 to record until the command ends */
	bool all; /* record the whole system, though there is a command */
	bool awaits_trigger; /* so there is no default duration */
	bool dry_run;
	bool no_resolve;
	bool vm; /* this kmag is the host's, and starts another in a guest */
	bool in_guest; /* this kmag is that other one */
	const char *kernel; /* for the guest; NULL for the default */
};

struct session {
	const struct session_options *options;
	struct attachment attachment;
	struct command command;
	struct outfile file;
	struct profile profile;
	bool outlasts_command; /* it records the processes that the command has left */
	bool has_failed; /* the exit status is a failure, though there is a result to save */

	/* Every @tick_ns, @sink gets the module's stream, if any, and @must_stop is asked. */
	u64 tick_ns;
	stream_sink *sink;
	const char *(*must_stop)(struct session *session); /* returns the reason, or NULL */
	void *context; /* for both */
};

int session_complete_options(struct session_options *options, char **command);

void session_init(struct session *session, const struct session_options *options);
int session_attach(struct session *session);
int session_run(struct session *session);
void session_warn(struct session *session, const char *consequence);
void session_detach(struct session *session);
void session_resolve(struct session *session);
int session_save(struct session *session, struct pending_snapshot *snapshot);
void session_free(struct session *session);

u32 session_command_flags(const struct session *session);
const char *signal_reason(int number);
const char *stopped_by_signal(const struct session *session, int number);

#endif
