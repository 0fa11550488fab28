/* SPDX-License-Identifier: GPL-2.0-only */
/* Can this machine record? Each check fails with the cause and the cure. */
#ifndef KMAG_RECORD_MACHINE_H
#define KMAG_RECORD_MACHINE_H

#include "util/error.h"

#define VM_OFFER "or record in a guest, with --vm"

const char *kernel_release(void);
const char *first_line(const char *path);
const char *debugfs_dir(void);
const char *tracefs_dir(void);
const char *find_kmag_ko(void);
bool module_is_loaded(const char *name);

/* On success these leave what they found in @found. */
int check_privileges(const char **found);
int check_kernel_options(const char **found);
int check_ftrace_enabled(const char **found);
int check_headers(const char **found);
int check_debugfs(const char **found);
int check_lockdown(const char **found);
int check_module(const char **found);
int check_signing(const char **found);

int fail_unsigned(const char *why);

#endif
