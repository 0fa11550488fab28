/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The distinct edges of a snapshot. Hundreds of CPUs have millions of counts between them, but
 * of the same few thousand edges, so only the edges are sorted and named.
 */
#ifndef KMAG_SYMBOLS_EDGE_SET_H
#define KMAG_SYMBOLS_EDGE_SET_H

#include <linux/rbtree.h>

#include "base/arena.h"

struct kmag_edge {
	struct rb_node node;
	u64 key; /* 0 for an edge of unloaded code, which is known by @text alone */
	const char *text; /* from kmag_name_edge() */
	struct kmag_row *rows; /* the edge's counts; the snapshot owns this list */
	u32 pair; /* its number in the snapshot's "pair" rows; 0 if no chain ends in it */
};

/* A zeroed set is empty. */
struct kmag_edge_set {
	struct rb_root root;
	struct kmag_arena arena;
	size_t nr;
	struct kmag_edge **sorted; /* filled by kmag_edge_set_resolve() */
};

/* These find or add an edge. They may sleep, and return an ERR_PTR() on failure. */
struct kmag_edge *kmag_edge_by_key(struct kmag_edge_set *edges, u64 key);
struct kmag_edge *kmag_edge_by_text(struct kmag_edge_set *edges, const char *text);

int kmag_edge_set_resolve(struct kmag_edge_set *edges);
void kmag_edge_set_free(struct kmag_edge_set *edges);

#endif
