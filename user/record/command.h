/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the command that is being recorded, or the script that records it in a guest. */
#ifndef KMAG_RECORD_COMMAND_H
#define KMAG_RECORD_COMMAND_H

#include <sys/types.h>

#include "util/base.h"

enum command_flags {
	/*
	 * Send its standard output to standard error, since the recording goes to standard output.
	 */
	COMMAND_TO_STDERR = BIT(0),
	COMMAND_DETACHED = BIT(1), /* run it in its own session, where only kmag signals it */
};

/* A zeroed command is not running. */
struct command {
	const char *name; /* without its directory */
	pid_t pid;
	int status;
};

int command_start(struct command *command, char *const *argv, int recorder_fd, u32 flags);
bool command_has_ended(struct command *command);
bool command_has_failed(const struct command *command);
const char *command_outcome(const struct command *command);
void command_end(struct command *command);

#endif
