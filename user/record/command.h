/* SPDX-License-Identifier: GPL-2.0-only */
/* The command that is being recorded, and the signals that end a recording. */
#ifndef KMAG_RECORD_COMMAND_H
#define KMAG_RECORD_COMMAND_H

#include <sys/types.h>

#include "util/base.h"

void signals_hold(void);

enum stop_request { NO_SIGNAL, SIGNAL_FROM_TERMINAL, SIGNAL_FROM_PROCESS };

enum stop_request signals_wait(u64 ns);

/* A zeroed command is not running. */
struct command {
	const char *name;
	pid_t pid;
	int status;
};

int command_start(struct command *command, char *const *argv, int recorder_fd);
bool command_has_ended(struct command *command);
void command_end(struct command *command);

#endif
