// SPDX-License-Identifier: GPL-2.0-only
/* Collects the distinct edges of a snapshot in an rbtree, and names each once. */
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "base/memory.h"
#include "symbols/edge-set.h"
#include "symbols/namer.h"

/*
 * Sort by callee first, since the namer caches the last callee. Edges of unloaded code, whose
 * key is 0, come last.
 */
static int kmag_edge_cmp(const void *wanted, const struct rb_node *node)
{
	const struct kmag_edge *a = wanted, *b = rb_entry(node, struct kmag_edge, node);

	if (a->key == b->key)
		return a->key ? 0 : strcmp(a->text, b->text);
	return ror64(a->key, 32) - 1 < ror64(b->key, 32) - 1 ? -1 : 1;
}

static bool kmag_edge_less(struct rb_node *a, const struct rb_node *b)
{
	return kmag_edge_cmp(rb_entry(a, struct kmag_edge, node), b) < 0;
}

static int kmag_edge_copy_text(struct kmag_edge_set *edges, struct kmag_edge *edge,
			       const char *text)
{
	char *copy;

	if (IS_ERR(text))
		return PTR_ERR(text);
	copy = kmag_arena_alloc(&edges->arena, strlen(text) + 1);
	if (!copy)
		return -ENOMEM;
	edge->text = memcpy(copy, text, strlen(text));
	return 0;
}

/*
 * Call cond_resched() only when it is due. It may be hooked, and the next snapshot would then
 * show one call of it for each count in this one.
 */
static int kmag_resched_killable(void)
{
	if (need_resched())
		cond_resched();
	return fatal_signal_pending(current) ? -EINTR : 0;
}

static struct kmag_edge *kmag_edge_get(struct kmag_edge_set *edges, const struct kmag_edge *wanted)
{
	struct kmag_edge *edge;
	struct rb_node *found;
	int err = kmag_resched_killable();

	if (err)
		return ERR_PTR(err);
	found = rb_find(wanted, &edges->root, kmag_edge_cmp);
	if (found)
		return rb_entry(found, struct kmag_edge, node);

	edge = kmag_arena_alloc(&edges->arena, sizeof(*edge));
	if (!edge || (wanted->text && kmag_edge_copy_text(edges, edge, wanted->text)))
		return ERR_PTR(-ENOMEM);
	edge->key = wanted->key;
	rb_add(&edge->node, &edges->root, kmag_edge_less);
	edges->nr++;
	return edge;
}

struct kmag_edge *kmag_edge_by_key(struct kmag_edge_set *edges, u64 key)
{
	return kmag_edge_get(edges, &(struct kmag_edge){ .key = key });
}

struct kmag_edge *kmag_edge_by_text(struct kmag_edge_set *edges, const char *text)
{
	return kmag_edge_get(edges, &(struct kmag_edge){ .text = text });
}

/*
 * Name the edges and fill @edges->sorted. The caller has held kmag_lock since it read the keys,
 * and adds no edge afterwards.
 */
int kmag_edge_set_resolve(struct kmag_edge_set *edges)
{
	struct kmag_namer *namer = kmag_namer_create();
	struct rb_node *node;
	size_t nr = 0;
	int err;

	edges->sorted = kmag_snapshot_alloc(edges->nr, sizeof(*edges->sorted));
	err = namer && edges->sorted ? 0 : -ENOMEM;
	for (node = rb_first(&edges->root); !err && node; node = rb_next(node)) {
		struct kmag_edge *edge = rb_entry(node, struct kmag_edge, node);

		edges->sorted[nr++] = edge;
		if (edge->key)
			err = kmag_edge_copy_text(edges, edge, kmag_name_edge(namer, edge->key));
		err = err ?: kmag_resched_killable();
	}
	kmag_namer_destroy(namer);
	return err;
}

void kmag_edge_set_free(struct kmag_edge_set *edges)
{
	kvfree(edges->sorted);
	kmag_arena_free(&edges->arena);
}
