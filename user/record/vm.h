/* SPDX-License-Identifier: GPL-2.0-only */
/* Recording in a guest, by way of scripts/record-vm.sh. */
#ifndef KMAG_RECORD_VM_H
#define KMAG_RECORD_VM_H

#include <stdio.h>

#include "profile/profile.h"

/* Where the guest sees its @dir. */
#define GUEST_DIR "/run/kmag"

struct guest {
	const char *script;
	const char *kernel;
	char *dir;
	u32 command_flags; /* COMMAND_TO_STDERR, or 0 */
	int signal; /* the first that kmag got while a script ran, or 0 */
	bool output_failed; /* the command's, for which it was stopped */
};

/* These return -1, or the exit status of the script, which has said why if it failed. */
int guest_create(struct guest *guest, const char *kernel, u32 command_flags);
int guest_release(struct guest *guest, const char **release);
int guest_record(struct guest *guest, const char *verb, const string_list *arguments,
		 FILE **recording);
void guest_destroy(struct guest *guest);

#endif
