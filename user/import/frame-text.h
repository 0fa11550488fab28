/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses one frame of a stack, as any of the stack formats prints it. */
#ifndef KMAG_IMPORT_FRAME_TEXT_H
#define KMAG_IMPORT_FRAME_TEXT_H

#include "import/import.h"

#define KERNEL_MARK "_[k]"

/* A part that the frame lacks is empty or 0. */
struct frame_text {
	u64 address;
	struct span name; /* empty if the tool found no symbol */
	struct span object; /* from parentheses: a path, or a name such as [kernel.kallsyms] */
	struct span module; /* from brackets: a module, or for bcc also "kernel" or a program */
	struct span file;
	u32 offset;
	bool has_address;
	bool is_inlined;
	bool is_marked; /* as the kernel's, with "_[k]" */
};

void parse_frame(struct span text, struct frame_text *frame);
struct span strip_python_quotes(struct span text);

/* Every 64-bit architecture but s390 and SPARC has its kernel in the upper half. */
static inline bool has_kernel_address(const struct frame_text *frame)
{
	return frame->address >> 63;
}

#endif
