// SPDX-License-Identifier: GPL-2.0-only
#include <linux/skbuff.h>
#include <trace/events/skb.h>

#include "trace/drop-probe.h"
#include "trace/event-writer.h"

static void kmag_on_drop(void *point, struct sk_buff *skb, void *location,
			 KMAG_KFREE_SKB_PROTO(reason))
{
	/* From Linux 7.0, a tracepoint leaves preemption on. */
	preempt_disable_notrace();
	kmag_event_drop(point, skb, reason, (unsigned long)location);
	preempt_enable_notrace();
}

/* The probe stays until the tracer is shut down. */
int kmag_drop_probe_attach(struct kmag_point *point)
{
	struct kmag_tracer *tracer = point->tracer;

	if (tracer->traces_drops)
		return -EINVAL;
	tracer->traces_drops = true;
	return kmag_tracepoint_attach(&tracer->tracepoints, kfree_skb, kmag_on_drop, point);
}
