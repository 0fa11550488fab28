// SPDX-License-Identifier: GPL-2.0-only
/* A live patch for two functions of kmag_fixture. */
#include <linux/livepatch.h>
#include <linux/module.h>

#include "fixture.h"

static KNOWN void patched_inner(void)
{
	barrier();
}

/* Reaches the new inner body by a call, by way of the old one in @then, and by a jump. */
static KNOWN void patched_outer(void (*then)(void))
{
	patched_inner();
	then();
	patched_inner();
}

static struct klp_func funcs[] = {
	{ .old_name = "fix_patch_outer", .new_func = patched_outer },
	{ .old_name = "fix_patch_inner", .new_func = patched_inner },
	{},
};

static struct klp_object objects[] = { { .name = "kmag_fixture", .funcs = funcs }, {} };
static struct klp_patch patch = { .mod = THIS_MODULE, .objs = objects };

static int __init patch_init(void)
{
	return klp_enable_patch(&patch);
}

static void __exit patch_exit(void)
{
}

module_init(patch_init);
module_exit(patch_exit);

MODULE_DESCRIPTION("A live patch, for kmag's tests");
MODULE_LICENSE("GPL");
MODULE_INFO(livepatch, "Y");
