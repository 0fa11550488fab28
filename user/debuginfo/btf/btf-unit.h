/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Describes functions by their BTF, in the form of DWARF, so that one planner serves both. A
 * function gets its parameters, in the places that the calling convention gives them on entry.
 */
#ifndef KMAG_DEBUGINFO_BTF_BTF_UNIT_H
#define KMAG_DEBUGINFO_BTF_BTF_UNIT_H

#include "debuginfo/btf/dwarf-writer.h"
#include "debuginfo/debug-file.h"

#ifdef HAVE_LIBBPF
/*
 * @symbols are indexes into those of @file, and @kernel is the BTF on which a module's builds. A
 * function is left out if its type is unknown. The types that @wanted mentions are added too.
 * Returns false if @file has no usable BTF.
 */
bool btf_unit_open(struct memory_unit *unit, struct debug_file *file, struct bytes kernel,
		   const index_list *symbols, const char *wanted);
#else
static inline bool btf_unit_open(struct memory_unit *unit, struct debug_file *file,
				 struct bytes kernel, const index_list *symbols, const char *wanted)
{
	return false;
}
#endif

#endif
