/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoints, by name, since the ones that kmag needs are not exported. */
#ifndef KMAG_PROBES_H
#define KMAG_PROBES_H

#include <linux/tracepoint.h>

struct kmag_probe {
	const char *name;
	void *func;
};

/* Those that are attached. A zeroed set is empty. */
struct kmag_probes {
	unsigned int nr;
	struct kmag_attached {
		const struct kmag_probe *probe;
		struct tracepoint *tracepoint;
		void *data;
	} at[16];
};

int kmag_probes_attach(struct kmag_probes *set, const struct kmag_probe *probes, unsigned int nr,
		       void *data);
void kmag_probes_detach(struct kmag_probes *set);

#endif
