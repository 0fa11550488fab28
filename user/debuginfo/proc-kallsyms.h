/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the running kernel's symbols. */
#ifndef KMAG_DEBUGINFO_PROC_KALLSYMS_H
#define KMAG_DEBUGINFO_PROC_KALLSYMS_H

#include "util/base.h"

/* The strings are valid only during the callback. */
struct kallsyms_line {
	u64 address;
	char type; /* as nm prints it */
	const char *name;
	const char *module; /* NULL for vmlinux */
};

static inline bool is_text_symbol(char type)
{
	return strchr("tTwW", type);
}

/* Fails if the kernel hides the addresses from this user, after visiting each with address 0. */
int for_each_kallsyms_line(void (*visit)(const struct kallsyms_line *line, void *context),
			   void *context);

#endif
