/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Copes with hooks that cannot be removed.
 *
 * After an internal error, ftrace shuts down until the next boot and leaves every hook in
 * place. Removing a kprobe can fail too. kmag is then pinned: it stays loaded, and frees
 * nothing that the hooks can reach.
 */
#ifndef KMAG_BASE_FTRACE_FAILURE_H
#define KMAG_BASE_FTRACE_FAILURE_H

#include <linux/ftrace.h>

bool kmag_ftrace_is_dead(void);
int kmag_check_ftrace(void);
int kmag_unpatch_sites(struct ftrace_ops *ops);
void kmag_pin(void);
bool kmag_is_pinned(void);
void kmag_stay_if_pinned(void);

#endif
