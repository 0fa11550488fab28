/* SPDX-License-Identifier: GPL-2.0-only */
/* Recording in a guest, by way of scripts/prepare-vm.sh and scripts/record-vm.sh. */
#ifndef KMAG_RECORD_VM_H
#define KMAG_RECORD_VM_H

#include <stdio.h>

#include "record/recorder.h"

/* Where the guest sees its @dir. */
#define GUEST_DIR "/run/kmag"
#define GUEST_CPUS 2

struct guest {
	/* The caller sets these, and zeroes the rest. */
	const char *kernel; /* NULL for the default */
	const char *verb;
	const char *program; /* of the command to record, or NULL */
	u32 command_flags; /* COMMAND_TO_STDERR, or 0 */

	char *dir;
	const char *release; /* of its kernel */
	const char *parameters; /* with which it has loaded kmag.ko */
	int signal; /* the first that kmag got while a script ran, or 0 */
	bool output_failed; /* the command's, for which it was stopped */
};

/* These return -1, or the exit status of the script, which has said why if it failed. */
int guest_prepare(struct guest *guest);
int guest_record(struct guest *guest, const string_list *arguments, FILE **recording);

void guest_add_objects(const struct guest *guest, struct profile *kernel);
void guest_keep_hooked(struct guest *guest, const struct recorder_setup *setup);
void guest_destroy(struct guest *guest);

#endif
