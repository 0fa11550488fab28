/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns addresses into the names and offsets of a snapshot. */
#ifndef KMAG_SYMBOLS_NAMER_H
#define KMAG_SYMBOLS_NAMER_H

#include <linux/kallsyms.h>

#include "base/key.h"
#include "symbols/module-map.h"

/* The longest text of an edge: two symbols and two modules, fully escaped, and the numbers. */
#define KMAG_EDGE_TEXT_MAX (2 * 4 * (KSYM_SYMBOL_LEN + MODULE_NAME_LEN) + 128)

/* Does the site or the callee of @key lie in @text? */
static inline bool kmag_edge_touches(u64 key, struct kmag_range text)
{
	return kmag_range_has(text, kmag_key_site(key) - 1) ||
	       kmag_range_has(text, kmag_key_callee(key));
}

/* Scratch space for naming. It caches a callee, so use it for one hold of kmag_lock only. */
struct kmag_namer;

struct kmag_namer *kmag_namer_create(void);
void kmag_namer_destroy(struct kmag_namer *namer);
void kmag_namer_set_stale(struct kmag_namer *namer, struct kmag_range range);
void kmag_namer_set_atomic(struct kmag_namer *namer);
const char *kmag_name_edge(struct kmag_namer *namer, u64 key);
const char *kmag_name_site(struct kmag_namer *namer, unsigned long addr);
const char *kmag_name_symbol(struct kmag_namer *namer, unsigned long addr);

#endif
