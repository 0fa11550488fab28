// SPDX-License-Identifier: GPL-2.0-only
/* Logs the stack that the kernel's unwinder finds, the first time that a function is entered. */
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/stacktrace.h>

static char *function;
module_param(function, charp, 0400);

static unsigned long sites[32];
static unsigned int nr_sites;

static int witness_enter(struct kprobe *probe, struct pt_regs *regs)
{
	if (!nr_sites)
		nr_sites = stack_trace_save(sites, ARRAY_SIZE(sites), 0);
	return 0;
}

static struct kprobe probe = { .pre_handler = witness_enter };

static int __init witness_init(void)
{
	probe.symbol_name = function;
	return register_kprobe(&probe);
}

static void __exit witness_exit(void)
{
	unsigned int i;

	unregister_kprobe(&probe);
	for (i = 0; i < nr_sites; i++)
		pr_info("frame: %ps\n", (void *)sites[i]);
}

module_init(witness_init);
module_exit(witness_exit);

MODULE_DESCRIPTION("The unwinder's view of a hook, for kmag's tests");
MODULE_LICENSE("GPL");
