// SPDX-License-Identifier: GPL-2.0-only
/*
 * The probes ignore the scope, since RCU or another task may free what the traced task used.
 *
 * Allocations are probed as well, because they reveal the frees that went unseen: those in bulk,
 * which have no tracepoint, and those of a pointer into the middle of a kmalloc()ed object, whose
 * size kfree()'s tracepoint does not give.
 */
#include <linux/slab.h>
#include <trace/events/kmem.h>

#include "trace/event-writer.h"
#include "trace/slab-probes.h"

static void kmag_on_kfree(void *tracer, unsigned long call_site, const void *ptr)
{
	kmag_event_slab(tracer, KMAG_EVENT_FREE, ptr, NULL, 1);
}

static void kmag_on_cache_free(void *tracer, unsigned long call_site, const void *ptr,
			       const struct kmem_cache *cache)
{
	kmag_event_slab(tracer, KMAG_EVENT_FREE, ptr, (struct kmem_cache *)cache, 0);
}

static void kmag_on_kmalloc(void *tracer, unsigned long call_site, const void *ptr,
			    size_t bytes_req, size_t bytes_alloc, gfp_t gfp_flags, int node)
{
	kmag_event_slab(tracer, KMAG_EVENT_REUSE, ptr, NULL, bytes_alloc);
}

static void kmag_on_cache_alloc(void *tracer, unsigned long call_site, const void *ptr,
				struct kmem_cache *cache, gfp_t gfp_flags, int node)
{
	kmag_event_slab(tracer, KMAG_EVENT_REUSE, ptr, cache, 0);
}

/* After an error too, the caller detaches @tracer->slab_probes. */
int kmag_slab_probes_attach(struct kmag_tracer *tracer)
{
	struct kmag_tracepoints *set = &tracer->slab_probes;

	return kmag_tracepoint_attach(set, kfree, kmag_on_kfree, tracer)			?:
		       kmag_tracepoint_attach(set, kmem_cache_free, kmag_on_cache_free, tracer) ?:
		       kmag_tracepoint_attach(set, kmalloc, kmag_on_kmalloc, tracer)		?:
		       kmag_tracepoint_attach(set, kmem_cache_alloc, kmag_on_cache_alloc, tracer);
}
