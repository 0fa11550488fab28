/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine is how ftrace reaches kmag: an ftrace_ops with its callback, trampoline and filter. */
#ifndef KMAG_RECORDING_ENGINE_H
#define KMAG_RECORDING_ENGINE_H

#include <linux/ftrace.h>

#include "count/ftrace-filter.h"
#include "recording/config.h"
#include "recording/irq-hooks.h"

struct kmag_engine {
	const struct kmag_config *config;
	struct kmag_filter filter;
	struct ftrace_ops ops;
	struct kmag_irq_hooks irq_hooks;
	bool registered; /* ftrace calls @ops and @irq_hooks */
	bool stuck; /* a hook could not be removed, so nothing that it reaches may be freed */
};

const char *kmag_direct_obstacle(void);
enum kmag_engine_type kmag_engine_choose(enum kmag_engine_type wanted);

void kmag_engine_init(struct kmag_engine *engine, const struct kmag_config *config);
void kmag_engine_destroy(struct kmag_engine *engine);
bool kmag_engines_are_alike(const struct kmag_engine *a, const struct kmag_engine *b);
int kmag_engine_fit_tables(struct kmag_engine *engine);
int kmag_engine_register(struct kmag_engine *engine);
void kmag_engine_unregister(struct kmag_engine *engine);
void kmag_engine_pin(struct kmag_engine *engine);

#endif
