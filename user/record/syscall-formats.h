/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the running kernel's own description of a system call, from its trace event. */
#ifndef KMAG_RECORD_SYSCALL_FORMATS_H
#define KMAG_RECORD_SYSCALL_FORMATS_H

#include "util/text.h"

/* Adds a declaration such as "int fd" for each parameter. Returns false if there is no such event. */
bool read_syscall_format(const char *name, string_list *parameters);

#endif
