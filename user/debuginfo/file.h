/* SPDX-License-Identifier: GPL-2.0-only */
/* An open debug file, of vmlinux or of a module, and its symbols. */
#ifndef KMAG_DEBUGINFO_FILE_H
#define KMAG_DEBUGINFO_FILE_H

#include <elfutils/libdwfl.h>

#include "profile/profile.h"

/* All addresses are the ones that the file's DWARF uses. */
struct symbol {
	u64 address;
	u64 size;
	const char *name; /* lasts while the file is open */
};

/* Where the kernel puts a section of code, and where the file has it. */
struct text_section {
	bool init;
	u64 offset;
	u64 size;
	u64 address;
};

struct debug_file {
	char *path;
	Dwfl *dwfl;
	Dwfl_Module *module;
	Elf *elf;
	Dwarf *dwarf;
	bool is_module;
	const char *build_id; /* or NULL */
	u64 anchor;
	VEC(struct symbol) symbols; /* of code, by address */
	VEC(struct text_section) text; /* of a module */
	const char *banner; /* of vmlinux: "Linux version ...", or NULL */
};

struct debug_file *debug_file_open(const char *path);
void debug_file_close(struct debug_file *file);

const struct symbol *debug_file_symbol_at(const struct debug_file *file, u64 address);
const struct symbol *debug_file_symbol_named(const struct debug_file *file, const char *name);
u64 debug_file_address(const struct debug_file *file, struct location location);
bool debug_file_locate(const struct debug_file *file, u64 address, struct location *location);
int debug_file_match(struct debug_file *file, const struct profile *profile, u32 object);

#endif
