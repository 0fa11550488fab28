/* SPDX-License-Identifier: GPL-2.0-only */
/* Facts about the running kernel: its release, its mounts and its modules. */
#ifndef KMAG_RECORD_RUNNING_KERNEL_H
#define KMAG_RECORD_RUNNING_KERNEL_H

#include "util/base.h"

const char *kernel_release(void);
const char *first_line(const char *path);
const char *mount_point(const char *type);
const char *debugfs_dir(void);
const char *tracefs_dir(void);
const char *find_kmag_ko(void);
bool module_is_loaded(const char *name);

#endif
