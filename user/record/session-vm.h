/* SPDX-License-Identifier: GPL-2.0-only */
/* The host's half of a session with --vm. A second kmag, in the guest, does the recording. */
#ifndef KMAG_RECORD_SESSION_VM_H
#define KMAG_RECORD_SESSION_VM_H

#include "input/lines.h"
#include "record/session.h"
#include "record/vm.h"

int session_prepare_guest(struct session *session, struct guest *guest, const char *verb);
int session_plan_guest_hooks(const struct session *session, struct guest *guest,
			     string_list *words);
void add_guest_words(string_list *words, const string_list *forwarded, char **command);
int session_read_guest(struct session *session, const struct guest *guest, int status,
		       FILE *recording,
		       int (*reader)(struct lines *lines, struct profile *profile));

#endif
