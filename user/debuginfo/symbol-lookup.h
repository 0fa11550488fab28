/* SPDX-License-Identifier: GPL-2.0-only */
/* Looks up a debug file's code symbols, by address or by name. */
#ifndef KMAG_DEBUGINFO_SYMBOL_LOOKUP_H
#define KMAG_DEBUGINFO_SYMBOL_LOOKUP_H

#include "debuginfo/debug-file.h"

typedef VEC(const struct elf_symbol *) symbol_list;

const struct elf_symbol *debug_file_symbol_at(const struct debug_file *file, u64 address);
const struct elf_symbol *debug_file_symbol_for_entry(const struct debug_file *file, u64 entry);
const char *debug_file_aliases(const struct debug_file *file, u64 address, const char *name);
u64 debug_file_dwarf_address(const struct debug_file *file, u64 start);
symbol_list debug_file_symbols_named(struct debug_file *file, const char *name);
const struct elf_symbol *debug_file_symbol_near(struct debug_file *file, const char *name,
						u64 address);

#endif
