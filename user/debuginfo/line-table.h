/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a compilation unit's line table, of DWARF 2 to 5.
 *
 * libdw gives a unit's file names only after building and sorting all its rows, which would be
 * half the time of resolving a profile. This reader gets the names alone, and runs the line
 * program once without storing its rows.
 */
#ifndef KMAG_DEBUGINFO_LINE_TABLE_H
#define KMAG_DEBUGINFO_LINE_TABLE_H

#include "debuginfo/debug-file.h"

struct line_file {
	const char *name; /* NULL if there is no such file */
	const char *dir; /* before DWARF 5, NULL for the compilation directory */
};

struct line_table {
	string_list dirs;
	VEC(struct line_file) files; /* indexed by DWARF's file number */

	struct bytes program;
	u8 min_insn_length, line_range, opcode_base;
	int8_t line_base;
	const u8 *operand_counts;
};

/* Is called for each range of addresses that belongs to one source line. */
typedef void line_visitor(void *context, u64 start, u64 end, u64 file, u32 line);

bool line_table_open(struct line_table *table, const struct debug_file *file, u64 offset);
void line_table_run(const struct line_table *table, line_visitor *visit, void *context);
void line_table_free(struct line_table *table);

#endif
