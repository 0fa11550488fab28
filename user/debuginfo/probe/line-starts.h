/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the instructions at which an execution of a source line starts.
 *
 * The line table marks where each statement begins. A line has several marks for two reasons.
 * The compiler duplicates code, to unroll a loop or to thread a jump, and then each duplicate
 * needs a probe. Or the line holds several statements, as most macros do, and then only the first
 * may have one. The function's control flow tells the two apart.
 */
#ifndef KMAG_DEBUGINFO_PROBE_LINE_STARTS_H
#define KMAG_DEBUGINFO_PROBE_LINE_STARTS_H

#include "debuginfo/probe/control-flow.h"

struct statement_mark {
	u64 address;
	u32 line; /* 0 for a mark that only separates two executions of a line */
	u32 column;
};

typedef VEC(struct statement_mark) mark_list;
typedef VEC(u64) address_list;

/*
 * @marks are those of one source function that lie on instructions of @flow, sorted by address
 * and then as in the line table. The result may repeat an address; the caller frees it.
 */
address_list find_line_starts(const struct control_flow *flow, const mark_list *marks, u32 line);

#endif
