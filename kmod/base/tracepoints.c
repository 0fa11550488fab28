// SPDX-License-Identifier: GPL-2.0-only
/* Attaches probes to the kernel's tracepoints, and detaches them together. */
#include "base/tracepoints.h"

struct kmag_tracepoint_search {
	const char *name;
	struct tracepoint *found;
};

static void kmag_match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct kmag_tracepoint_search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

int __kmag_tracepoint_attach(struct kmag_tracepoints *set, const char *name, void *func, void *data)
{
	struct kmag_tracepoint_search search = { name };
	int err;

	for_each_kernel_tracepoint(kmag_match_tracepoint, &search);
	if (!search.found) {
		pr_err("this kernel has no tracepoint %s\n", name);
		return -EOPNOTSUPP;
	}
	if (WARN_ON(set->nr == ARRAY_SIZE(set->at)))
		return -ENOSPC;
	err = tracepoint_probe_register(search.found, func, data);
	if (!err)
		set->at[set->nr++] = (struct kmag_tracepoint_probe){ search.found, func, data };
	return err;
}

/*
 * Detach all probes, and wait for those that are running. Unregistering cannot fail: without
 * memory, the kernel leaves a stub in the probe's place.
 */
void kmag_tracepoints_detach(struct kmag_tracepoints *set)
{
	if (!set->nr)
		return;
	while (set->nr) {
		struct kmag_tracepoint_probe *probe = &set->at[--set->nr];

		tracepoint_probe_unregister(probe->tracepoint, probe->func, probe->data);
	}
	tracepoint_synchronize_unregister();
}
