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
#include <trace/events/kmem.h>

#include "trace/event-writer.h"
#include "trace/slab-probes.h"

static __always_inline void kmag_on_bytes(struct kmag_tracer *tracer, enum kmag_event_type type,
					  const void *ptr, size_t size)
{
	if (kmag_watch_may_cover(tracer->watch, (unsigned long)ptr, size))
		kmag_event_slab(tracer, type, ptr, NULL, size);
}

static __always_inline void kmag_on_object(struct kmag_tracer *tracer, enum kmag_event_type type,
					   const void *ptr, struct kmem_cache *cache)
{
	if (unlikely(tracer->traces_cache_size))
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

/* After an error too, the caller detaches @tracer->slab_probes. */
int kmag_slab_probes_attach(struct kmag_tracer *tracer)
{
	struct kmag_tracepoints *set = &tracer->slab_probes;
	unsigned int i;

	for (i = 0; i < tracer->nr_points; i++)
		if (tracer->points[i].function == (unsigned long)kmem_cache_size)
			tracer->traces_cache_size = true;

	return kmag_tracepoint_attach(set, kfree, kmag_on_kfree, tracer)			?:
		       kmag_tracepoint_attach(set, kmem_cache_free, kmag_on_cache_free, tracer) ?:
		       kmag_tracepoint_attach(set, kmalloc, kmag_on_kmalloc, tracer)		?:
		       kmag_tracepoint_attach(set, kmem_cache_alloc, kmag_on_cache_alloc, tracer);
}
