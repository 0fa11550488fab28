/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_HOOK_H
#define KMAG_HOOK_H

#include <linux/ftrace.h>

#include "table.h"

void kmag_hook_init(struct ftrace_ops *ops);
void kmag_hook_route(int cpu, struct kmag_table *table, unsigned int contexts);
void kmag_hook_mute(void);
void kmag_hook_sync(void);

#endif
