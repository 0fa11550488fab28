/* SPDX-License-Identifier: GPL-2.0-only */
/* The name of a task as a value, which a probe can copy and compare in a few instructions. */
#ifndef KMAG_BASE_COMM_H
#define KMAG_BASE_COMM_H

#include <linux/sched.h>
#include <linux/seq_file.h>

/* Zeros follow the text. */
union kmag_comm {
	char text[TASK_COMM_LEN];
	u64 words[2];
};

static_assert(sizeof(union kmag_comm) == 2 * sizeof(u64));

/* Another CPU may be renaming @task, and the result is then a mix of both names. */
static __always_inline void kmag_get_comm(union kmag_comm *comm, const struct task_struct *task)
{
	__builtin_memcpy(comm, task->comm, sizeof(*comm));
}

static __always_inline union kmag_comm kmag_comm_of(const struct task_struct *task)
{
	union kmag_comm comm;

	kmag_get_comm(&comm, task);
	return comm;
}

static __always_inline bool kmag_comms_are_equal(const union kmag_comm *a, const union kmag_comm *b)
{
	return a->words[0] == b->words[0] && a->words[1] == b->words[1];
}

void kmag_comm_show(struct seq_file *seq, const union kmag_comm *comm);

#endif
