/* SPDX-License-Identifier: GPL-2.0-only */
/* Records in a QEMU guest, by running scripts/prepare-vm.sh and scripts/record-vm.sh. */
#ifndef KMAG_RECORD_VM_H
#define KMAG_RECORD_VM_H

#include <stdio.h>

#include "record/recorder.h"

/* The path at which the guest sees the @dir of its struct guest. */
#define GUEST_DIR "/run/kmag"
#define GUEST_CPUS 2

struct guest {
	/* The caller sets these, and zeroes the rest. */
	const char *kernel; /* NULL for the default */
	const char *verb;
	const char *program; /* the command to record, or NULL */
	u32 command_flags; /* COMMAND_TO_STDERR, or 0 */

	char *dir;
	const char *release; /* of the guest's kernel */
	const char *parameters; /* the module parameters with which the guest loads kmag.ko */
	int signal; /* the first signal that kmag got while a script ran, or 0 */
	bool output_failed; /* the command was stopped, as its output could not be written */
};

/* These return -1, or the script's exit status. A script that fails has already printed why. */
int guest_prepare(struct guest *guest);
int guest_record(struct guest *guest, const string_list *arguments, FILE **recording);

FILE *guest_last_words(const struct guest *guest);
void guest_add_objects(const struct guest *guest, struct profile *kernel);
void guest_keep_hooked(struct guest *guest, const struct recorder_setup *setup);
void guest_destroy(struct guest *guest);

#endif
