/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A unit's line table, DWARF 2 to 5.
 *
 * libdw gives a unit's file names only after building and sorting all its rows,
 * which is half the time of a join. This reads the names, and runs the line
 * program once, keeping only the rows that were asked for.
 */
#ifndef KMAG_DEBUGINFO_LINE_TABLE_H
#define KMAG_DEBUGINFO_LINE_TABLE_H

#include "debuginfo/debug-file.h"

struct line_file {
	const char *name; /* NULL if there is no such file */
	const char *dir; /* NULL for the directory of the build, before DWARF 5 */
};

struct line_table {
	string_list dirs;
	VEC(struct line_file) files; /* by the index that DWARF uses */

	struct bytes program;
	u8 min_insn_length, line_range, opcode_base;
	int8_t line_base;
	const u8 *operand_counts;
};

/* Gets each range of addresses that has one line. */
typedef void line_visitor(void *context, u64 start, u64 end, u64 file, u32 line);

bool line_table_open(struct line_table *table, const struct debug_file *file, u64 offset);
void line_table_run(const struct line_table *table, line_visitor *visit, void *context);
void line_table_free(struct line_table *table);

#endif
