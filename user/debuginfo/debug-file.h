/* SPDX-License-Identifier: GPL-2.0-only */
/* An open debug file, of vmlinux or of a module, and its symbols. */
#ifndef KMAG_DEBUGINFO_DEBUG_FILE_H
#define KMAG_DEBUGINFO_DEBUG_FILE_H

#include <elfutils/libdwfl.h>

#include "debuginfo/arch.h"
#include "model/profile.h"

/* All addresses are the ones that the file's DWARF uses. */
struct elf_symbol {
	u64 address;
	u64 size;
	const char *name; /* lasts while the file is open */
	bool is_global;
};

/* Where the kernel puts a section of code, and where the file has it. */
struct text_section {
	bool init;
	u64 offset;
	u64 size;
	u64 address;
	const u8 *code; /* NULL in a file that has only the DWARF */
};

struct code_relocation {
	u64 address;
	u64 target;
	const char *external;
};

/* The sections that are read without libdw. */
enum { DEBUG_ARANGES, DEBUG_INFO, DEBUG_LINE, DEBUG_LINE_STR, DEBUG_STR, NR_DEBUG_SECTIONS };

struct debug_file {
	char *path;
	Dwfl *dwfl;
	Dwfl_Module *module;
	Elf *elf;
	Dwarf *dwarf;
	struct bytes sections[NR_DEBUG_SECTIONS];
	bool is_module;
	const struct arch *arch; /* NULL for a machine that kmag does not know */
	const char *build_id; /* or NULL */
	const char *anchor_name;
	u64 anchor;
	VEC(struct elf_symbol) symbols; /* of code, by address */
	VEC(struct text_section) text;
	u64 per_cpu, per_cpu_size; /* the variables that each CPU has a copy of */
	VEC(struct code_relocation) relocations; /* of a module's code, once they are needed */
	u32 *by_name; /* a hash table of the symbols, likewise */
	const char *banner; /* of vmlinux: "Linux version ...", or NULL */
};

/* Where a stripped file says that its DWARF is. Either may be NULL. */
struct debug_link {
	const char *build_id;
	const char *name;
};

struct debug_file *debug_file_open(const char *path, struct debug_link *link);
void debug_file_close(struct debug_file *file);

const u8 *debug_file_code(const struct debug_file *file, u64 address, u64 size);
u64 debug_file_address(const struct debug_file *file, struct location location);
bool debug_file_locate(const struct debug_file *file, u64 address, struct location *location);
void advise_pages(struct bytes bytes, int advice);

#endif
