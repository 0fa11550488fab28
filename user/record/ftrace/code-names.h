/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the running kernel's addresses into names and locations, as a snapshot has them. */
#ifndef KMAG_RECORD_FTRACE_CODE_NAMES_H
#define KMAG_RECORD_FTRACE_CODE_NAMES_H

#include "util/base.h"

struct code_symbol {
	u64 address;
	u32 order; /* in /proc/kallsyms, whose first name for an address is the kernel's choice */
	const char *name; /* NULL for a symbol that is not of code, and only ends the one before it */
	const char *module; /* NULL for vmlinux */
};

struct module_base {
	const char *name;
	u64 text, init_text; /* 0 if it has none */
};

struct code_names {
	VEC(struct code_symbol) symbols;
	VEC(struct module_base) modules;
	u64 anchor;
};

struct named_code {
	const char *name; /* of the function; or one in brackets, if @object is NULL */
	const char *object;
	bool init;
	s64 start; /* of the function, as in struct location */
	u32 offset; /* into the function */
};

/* Replaces what @names had, unless it fails. */
int code_names_read(struct code_names *names);
void code_names_free(struct code_names *names);
struct named_code name_code(const struct code_names *names, u64 address);
struct named_code name_return_address(const struct code_names *names, u64 address);
const char *location_text(const struct named_code *code, u32 offset);

#endif
