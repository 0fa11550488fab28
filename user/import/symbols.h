/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the symbols that other tools print, and adds them to the profile as functions. */
#ifndef KMAG_IMPORT_SYMBOLS_H
#define KMAG_IMPORT_SYMBOLS_H

#include "import/import.h"

struct symbol_text {
	struct span name;
	struct span module; /* empty for vmlinux, and where the tool does not say */
	u32 offset;
	bool has_offset, has_size;
};

const char *scan_symbol(const char *text, struct symbol_text *symbol);
struct span strip_offset(struct span name, u32 *offset);
bool is_kernel_name(struct span name);

u32 import_function(struct import *import, struct span name, struct span module);
u32 import_non_kernel(struct import *import, struct span name);
bool import_is_whole(const struct import *import, const struct symbol_text *symbol);
struct stack_frame import_symbol(struct import *import, const struct symbol_text *symbol);
u32 import_site(struct import *import, struct stack_frame frame);
u32 import_unknown_site(struct import *import);

enum kmag_context context_beneath(const char *name, enum kmag_context outer);

#endif
