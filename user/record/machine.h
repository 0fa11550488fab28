/* SPDX-License-Identifier: GPL-2.0-only */
/* Checks whether this machine can record. A failed check's error names the cause and the cure. */
#ifndef KMAG_RECORD_MACHINE_H
#define KMAG_RECORD_MACHINE_H

#include "record/running-kernel.h"
#include "util/error.h"

#define VM_OFFER "or record in a guest, with --vm"

/* On success, each sets @found to a description of what it found. */
int check_privileges(const char **found);
int check_kernel_options(const char **found);
int check_module_options(const char **found);
int check_tracefs(const char **found);
int check_ftrace_enabled(const char **found);
int check_headers(const char **found);
int check_debugfs(const char **found);
int check_lockdown(const char **found);
int check_module(const char **found);
int check_signing(const char **found);

int fail_unsigned(const char *why);

#endif
