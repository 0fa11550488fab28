// SPDX-License-Identifier: GPL-2.0-only
/*
 * The probes ignore the scope, since RCU or another task may free what the traced task used.
 *
 * Allocations are probed as well, because they reveal the frees that went unseen: those in bulk,
 * which have no tracepoint, and those of a pointer into the middle of a kmalloc()ed object, whose
 * size kfree()'s tracepoint does not give.
 *
 * So the probes run for every object of the machine. Each of their instructions shows in "make
 * bench".
 */
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <trace/events/kmem.h>

#include "count/active-table.h"
#include "trace/retention.h"
#include "trace/slab-probes.h"

static void kmag_put_watched(struct kmag_tracer *tracer, const struct kmag_event *head,
			     unsigned long addr, size_t size)
{
	/* Without room, report the address when it is next allocated, if there is room by then. */
	if (kmag_watch_take(tracer->watch, addr, size) &&
	    !kmag_put_record(tracer, head, addr, size))
		__kmag_watch_add(tracer->watch, addr);
}

/* The addresses in a speculation are not watched yet, so it gets all the objects of its tree. */
static void kmag_put_speculative(struct kmag_tracer *tracer, const struct kmag_event *head,
				 unsigned long addr, size_t size)
{
	struct kmag_call_tree *tree =
		kmag_call_tree_find(tracer->trees, current, kmag_context_now());
	struct kmag_event *event;

	if (!kmag_is_speculative(tree))
		return;
	event = kmag_speculation_reserve(&tree->events, &tracer->blocks, KMAG_RECORD_SIZE);
	if (!event) {
		kmag_call_tree_publish(tracer, tree, KMAG_TREE_SPILLED);
		return;
	}
	kmag_fill_record(event, head, addr, size);
	kmag_speculation_commit(&tree->events, KMAG_RECORD_SIZE);
}

/* Report a slab's @object if the trace has captured a pointer into it. Give @cache or @size. */
static void kmag_event_slab(struct kmag_tracer *tracer, enum kmag_event_type type,
			    const void *object, struct kmem_cache *cache, size_t size)
{
	struct kmag_event head = { .type = type };
	struct kmag_writer *writer;
	unsigned long flags;

	if (ZERO_OR_NULL_PTR(object))
		return;
	writer = kmag_write_begin(tracer, &flags);
	if (!writer)
		return;
	if (READ_ONCE(tracer->stopwatch->running)) {
		/* kmem_cache_size() may be traced, so it too is called as a part of the write. */
		size = cache ? kmem_cache_size(cache) : size;
		head.ns = ktime_get_mono_fast_ns();
		if (tracer->speculates)
			kmag_put_speculative(tracer, &head, (unsigned long)object, size);
		kmag_put_watched(tracer, &head, (unsigned long)object, size);
	}
	kmag_write_end(writer, flags);
}

static __always_inline void kmag_on_bytes(struct kmag_tracer *tracer, enum kmag_event_type type,
					  const void *ptr, size_t size)
{
	if (kmag_watch_may_cover(tracer->watch, (unsigned long)ptr, size) ||
	    (unlikely(tracer->speculates) && kmag_is_counting()))
		kmag_event_slab(tracer, type, ptr, NULL, size);
}

static __always_inline void kmag_on_object(struct kmag_tracer *tracer, enum kmag_event_type type,
					   const void *ptr, struct kmem_cache *cache)
{
	if (unlikely(READ_ONCE(tracer->traces_cache_size)))
		kmag_event_slab(tracer, type, ptr, cache, 0);
	else
		kmag_on_bytes(tracer, type, ptr, kmem_cache_size(cache));
}

static void kmag_on_kfree(void *tracer, unsigned long call_site, const void *ptr)
{
	kmag_on_bytes(tracer, KMAG_EVENT_FREE, ptr, 1);
}

static void kmag_on_cache_free(void *tracer, unsigned long call_site, const void *ptr,
			       const struct kmem_cache *cache)
{
	kmag_on_object(tracer, KMAG_EVENT_FREE, ptr, (struct kmem_cache *)cache);
}

static void kmag_on_kmalloc(void *tracer, unsigned long call_site, const void *ptr,
			    size_t bytes_req, size_t bytes_alloc, gfp_t gfp_flags, int node)
{
	/* The tracepoint also fires for a failed allocation, whose size may be anything. */
	if (ptr)
		kmag_on_bytes(tracer, KMAG_EVENT_REUSE, ptr, bytes_alloc);
}

static void kmag_on_cache_alloc(void *tracer, unsigned long call_site, const void *ptr,
				struct kmem_cache *cache, gfp_t gfp_flags, int node)
{
	kmag_on_object(tracer, KMAG_EVENT_REUSE, ptr, cache);
}

/* After an error too, the caller detaches @tracer->tracepoints. */
int kmag_slab_probes_attach(struct kmag_tracer *tracer)
{
	struct kmag_tracepoints *set = &tracer->tracepoints;

	return kmag_tracepoint_attach(set, kfree, kmag_on_kfree, tracer)			?:
		       kmag_tracepoint_attach(set, kmem_cache_free, kmag_on_cache_free, tracer) ?:
		       kmag_tracepoint_attach(set, kmalloc, kmag_on_kmalloc, tracer)		?:
		       kmag_tracepoint_attach(set, kmem_cache_alloc, kmag_on_cache_alloc, tracer);
}
