/* SPDX-License-Identifier: GPL-2.0-only */
/* A question to DWARF about one code address, and its answer. */
#ifndef KMAG_DEBUGINFO_DWARF_QUERY_H
#define KMAG_DEBUGINFO_DWARF_QUERY_H

#include "debuginfo/branch.h"
#include "model/profile.h"

enum query_type {
	QUERY_FUNCTION, /* the function that has the address */
	QUERY_BRANCHES, /* the function that has the address, with its calls and jumps */
	QUERY_SITE, /* the function, the calls inlined at the address, and their lines */
	QUERY_INLINED, /* the function, and then once each function that is inlined anywhere in it */
	QUERY_LINES, /* the function, and the source lines of the code from the address on */
};

struct dwarf_query {
	u64 address;
	u32 id; /* for the caller's own use */
	enum query_type type;
	u32 skip; /* added to @address while the query runs; see debug_file_dwarf_address() */
	VEC(struct frame) frames; /* the answer, outermost first; empty if unknown */
	struct function_body body;
	u32 size; /* for QUERY_LINES: how many bytes of code */
	position_list lines;
};

typedef VEC(struct dwarf_query) query_list;

#endif
