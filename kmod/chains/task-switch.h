/* SPDX-License-Identifier: GPL-2.0-only */
/* What the scheduler's probe tells the chains. Interrupts are off. */
#ifndef KMAG_KMOD_CHAINS_TASK_SWITCH_H
#define KMAG_KMOD_CHAINS_TASK_SWITCH_H

#include <linux/types.h>

struct kmag_chains;
struct task_struct;

void kmag_chains_set_task(struct kmag_chains *chains, int cpu, const struct task_struct *task,
			  unsigned int contexts);
void kmag_chains_rename_task(struct kmag_chains *chains, const char *text);
u32 kmag_chain_running_in(unsigned long sp);
u32 kmag_chain_note_sleep(unsigned long sp, bool blocks);
bool kmag_chain_is_in_call(const struct kmag_chains *chains, u32 node);
bool kmag_chain_resumes_call(const struct kmag_chains *chains);

#endif
