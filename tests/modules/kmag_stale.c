// SPDX-License-Identifier: GPL-2.0-only
/*
 * Works around a race in QEMU, whose parallel CPUs can keep a translation of a breakpoint that
 * the kernel's text patching has since removed. On such a breakpoint, this makes QEMU translate
 * the code again, and retries the instruction. A breakpoint that really is in memory is left to
 * the kernel.
 */
#include <linux/kdebug.h>
#include <linux/module.h>

#include <asm/special_insns.h>
#include <asm/text-patching.h>

static unsigned int retries;
module_param(retries, uint, 0400);
MODULE_PARM_DESC(retries, "Stale breakpoints so far");

/* Any store to the code drops its translation. write_cr0() refuses to unprotect the text. */
static void rewrite(u8 *code)
{
	unsigned long cr0 = read_cr0();

	asm volatile("mov %1, %%cr0; lock orb $0, %0; mov %2, %%cr0"
		     : "+m"(*code)
		     : "r"(cr0 & ~X86_CR0_WP), "r"(cr0)
		     : "memory");
}

static int stale_trap(struct notifier_block *block, unsigned long event, void *data)
{
	struct pt_regs *regs = ((struct die_args *)data)->regs;
	u8 *code;

	if (event != DIE_INT3 || user_mode(regs))
		return NOTIFY_DONE;
	code = (u8 *)regs->ip - INT3_INSN_SIZE;
	if (READ_ONCE(*code) == INT3_INSN_OPCODE)
		return NOTIFY_DONE;
	rewrite(code);
	regs->ip = (unsigned long)code;
	retries++;
	return NOTIFY_STOP;
}

static struct notifier_block stale_notifier = { .notifier_call = stale_trap };

static int __init stale_init(void)
{
	return register_die_notifier(&stale_notifier);
}

module_init(stale_init);

MODULE_DESCRIPTION("Survives a race in QEMU, for kmag's tests");
MODULE_LICENSE("GPL");
