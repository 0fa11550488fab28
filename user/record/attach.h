/* SPDX-License-Identifier: GPL-2.0-only */
/* Attaches to the running kernel: loads the module, sets the scope, and hooks functions. */
#ifndef KMAG_RECORD_ATTACH_H
#define KMAG_RECORD_ATTACH_H

#include "record/recorder.h"

/* What to hook, and whose calls to count. */
struct attach_options {
	struct recorder_setup setup; /* without @hooks, which attachment_begin() plans */
	struct hook_filter filter;
	struct debug_search debug;
	const char *by_path; /* in a guest, the host's list of the functions that --filter chooses */
	const char *ko; /* the module file to load; NULL to search for it */
};

struct attachment {
	struct recorder_setup setup;
	struct hooks hooks;
	struct recorder recorder;
	const char *scope_text; /* the scope in words, for notes and the recording's header */
	int pidfd; /* of the process of --pid, or -1 while it is not open */
};

/* clang-format off */
#define ATTACHMENT_INIT { .recorder.fd = -1, .pidfd = -1 }
/* clang-format on */

int recorder_choose_scope(struct recorder_setup *setup, char **command, bool all);
int attachment_begin(struct attachment *attachment, const struct attach_options *options,
		     char **command, const char *title);
void attachment_end(struct attachment *attachment);
bool attached_process_has_ended(struct attachment *attachment);

#endif
