/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An open debug file, of vmlinux or of a module: its sections and symbols, and the translation
 * between its addresses and a recording's offsets. One that has no DWARF is a code file.
 */
#ifndef KMAG_DEBUGINFO_DEBUG_FILE_H
#define KMAG_DEBUGINFO_DEBUG_FILE_H

#include <elfutils/libdwfl.h>

#include "debuginfo/arch.h"
#include "model/profile.h"

/* A symbol in a code section. All addresses here are those that the file's DWARF uses. */
struct elf_symbol {
	u64 address;
	u64 size;
	const char *name; /* valid while the file is open */
	bool is_global;
	const char *source; /* in a code file: a file, a directory with its last slash, or NULL */
};

/*
 * A code section. @offset is where the kernel loads it within a module's core text or, with @init,
 * its init text. @address is where the file has it.
 */
struct text_section {
	bool init;
	u64 offset;
	u64 size;
	u64 address;
	const u8 *code; /* NULL if the file has only debug information */
};

struct code_relocation {
	u64 address;
	u64 target;
	const char *external;
};

/* The DWARF sections that kmag parses itself, without libdw. */
enum { DEBUG_ARANGES, DEBUG_INFO, DEBUG_LINE, DEBUG_LINE_STR, DEBUG_STR, NR_DEBUG_SECTIONS };

struct debug_file {
	char *path;
	Dwfl *dwfl;
	Dwfl_Module *module;
	Elf *elf; /* NULL for a kernel's code file, whose memory is @mapping */
	struct bytes mapping;
	Dwarf *dwarf; /* NULL in a code file */
	struct bytes sections[NR_DEBUG_SECTIONS];
	struct bytes btf, btf_base; /* the sections .BTF and .BTF.base, if it has them */
	bool is_module;
	bool is_patched; /* the code is as the running kernel has rewritten it */
	enum { HOOKS_UNKNOWN, HOOKS_CALL, HOOKS_IDLE } hooks; /* in the code; found on first use */
	const struct arch *arch; /* NULL for an architecture that kmag does not know */
	const char *build_id; /* or NULL */
	const char *anchor_name; /* the symbol from which a recording's offsets in vmlinux count */
	u64 anchor;
	VEC(struct elf_symbol) symbols; /* of code, sorted by address */
	VEC(struct text_section) text;
	u64 per_cpu, per_cpu_size; /* the address and size of .data..percpu */
	VEC(struct code_relocation) relocations; /* of a module's code; read on first use */
	u32 *by_name; /* a hash table of indexes into @symbols, plus 1; built on first use */
	const char *banner; /* of vmlinux: "Linux version ...", or NULL */
};

/* How a stripped file identifies its separate debug file. Either member may be NULL. */
struct debug_link {
	const char *build_id;
	const char *name;
};

struct debug_file *debug_file_new(const char *path);
struct debug_file *debug_file_open(const char *path, struct debug_link *link);
void debug_file_close(struct debug_file *file);

void debug_file_sort_symbols(struct debug_file *file);
bool is_marker_symbol(const char *name);
bool is_section_label(const char *name);
const struct arch *arch_of_machine(u32 elf_machine);

Elf_Scn *debug_file_section(const struct debug_file *file, const char *name);
struct bytes section_bytes(Elf_Scn *section);
const u8 *debug_file_code(const struct debug_file *file, u64 address, u64 size);
u64 debug_file_address(const struct debug_file *file, struct location location);
bool debug_file_locate(const struct debug_file *file, u64 address, struct location *location);
void advise_pages(struct bytes bytes, int advice);

#endif
