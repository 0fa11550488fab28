// SPDX-License-Identifier: GPL-2.0-only
/* Records every call in order, for the replay benchmark, on an x86-64 machine with one CPU. */
#include <linux/debugfs.h>
#include <linux/ftrace.h>
#include <linux/module.h>
#include <linux/vmalloc.h>

#include "stream.h"

#define MAX_CALLS 2000000
#define MAX_DEPTH 100
#define NR_STACKS 1024

/* The hooked calls in progress on one stack. */
static struct stack {
	unsigned long base;
	unsigned int depth;
	struct {
		unsigned long *slot;
		unsigned long site;
	} frames[MAX_DEPTH];
} stacks[NR_STACKS];

static struct debugfs_blob_wrapper stream;
static struct dentry *stream_file;

static bool enable;
module_param(enable, bool, 0600);

static struct stack *stack_of(unsigned long *slot)
{
	unsigned long base = round_down((unsigned long)slot, THREAD_SIZE);
	struct stack *stack = &stacks[base / THREAD_SIZE % NR_STACKS];

	if (stack->base != base)
		stack->depth = 0;
	stack->base = base;
	return stack;
}

/* Has the newest call on @stack returned, by the time of the call whose return address is at @slot? */
static bool newest_has_returned(const struct stack *stack, const unsigned long *slot)
{
	typeof(&stack->frames[0]) frame = &stack->frames[stack->depth - 1];

	return frame->slot <= slot || READ_ONCE_NOCHECK(*frame->slot) != frame->site;
}

static void stream_add(unsigned long ip, unsigned long site, unsigned long *slot)
{
	struct stack *stack = stack_of(slot);
	struct stream_call *call = stream.data + stream.size;

	while (stack->depth && (stack->depth == MAX_DEPTH || newest_has_returned(stack, slot)))
		stack->depth--;
	*call = (struct stream_call){ ip, site, stack - stacks, stack->depth };
	stream.size += sizeof(*call);
	stack->frames[stack->depth].slot = slot;
	stack->frames[stack->depth++].site = site;
}

static void stream_hook(unsigned long ip, unsigned long site, struct ftrace_ops *ops,
			struct ftrace_regs *regs)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	if (enable && !in_nmi() && stream.size < MAX_CALLS * sizeof(struct stream_call))
		stream_add(ip, site, (unsigned long *)((struct pt_regs *)regs)->sp);
	raw_local_irq_restore(flags);
}

static struct ftrace_ops stream_ops = { .func = stream_hook };

static int __init stream_init(void)
{
	int err;

	stream.data = vmalloc(array_size(MAX_CALLS, sizeof(struct stream_call)));
	if (!stream.data)
		return -ENOMEM;
	err = register_ftrace_function(&stream_ops);
	if (err)
		vfree(stream.data);
	else
		stream_file = debugfs_create_blob(KBUILD_MODNAME, 0400, NULL, &stream);
	return err;
}

static void __exit stream_exit(void)
{
	debugfs_remove(stream_file);
	unregister_ftrace_function(&stream_ops);
	vfree(stream.data);
}

module_init(stream_init);
module_exit(stream_exit);

MODULE_DESCRIPTION("Records the kernel's calls in order");
MODULE_LICENSE("GPL");
