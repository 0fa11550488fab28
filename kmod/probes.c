// SPDX-License-Identifier: GPL-2.0-only
#include "probes.h"

static void kmag_match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct kmag_attached *attached = data;

	if (!strcmp(tracepoint->name, attached->probe->name))
		attached->tracepoint = tracepoint;
}

/* kmag_probes_detach() also cleans up after a failure. */
int kmag_probes_attach(struct kmag_probes *set, const struct kmag_probe *probes, unsigned int nr,
		       void *data)
{
	int err;

	for (; nr--; probes++) {
		struct kmag_attached attached = { probes, NULL, data };

		for_each_kernel_tracepoint(kmag_match_tracepoint, &attached);
		if (!attached.tracepoint) {
			pr_err("this kernel has no tracepoint %s\n", probes->name);
			return -EOPNOTSUPP;
		}
		if (WARN_ON(set->nr == ARRAY_SIZE(set->at)))
			return -ENOSPC;
		err = tracepoint_probe_register(attached.tracepoint, probes->func, data);
		if (err)
			return err;
		set->at[set->nr++] = attached;
	}
	return 0;
}

/* On return no probe is running. */
void kmag_probes_detach(struct kmag_probes *set)
{
	if (!set->nr)
		return;
	while (set->nr) {
		struct kmag_attached *attached = &set->at[--set->nr];

		tracepoint_probe_unregister(attached->tracepoint, attached->probe->func,
					    attached->data);
	}
	tracepoint_synchronize_unregister();
}
