// SPDX-License-Identifier: GPL-2.0-only
/*
 * Holds the loading or the unloading of kmag_other while kallsyms shows that module and kmag's
 * notifier does not have it: before the notifier sees it come, or after it has seen it go.
 * It can also refuse the load, which kmag's notifier then never hears of.
 */
#include <linux/delay.h>
#include <linux/module.h>

static bool coming, going, refuses, unwinding, is_holding;
module_param(coming, bool, 0644);
module_param(going, bool, 0644);
module_param(refuses, bool, 0);
module_param(unwinding, bool, 0);
module_param(is_holding, bool, 0444);

static int holder_event(struct notifier_block *block, unsigned long state, void *data)
{
	bool *hold = going ? &going : &coming;
	struct module *mod = data;

	if (strcmp(mod->name, "kmag_other") ||
	    state != (going ? MODULE_STATE_GOING : MODULE_STATE_COMING))
		return NOTIFY_DONE;
	/* The kernel sets this state after a refusal, at a point where nothing can hold it. */
	if (unwinding)
		WRITE_ONCE(mod->state, MODULE_STATE_GOING);
	WRITE_ONCE(is_holding, true);
	while (READ_ONCE(*hold))
		msleep(20);
	return refuses ? notifier_from_errno(-EPERM) : NOTIFY_OK;
}

static struct notifier_block holder_notifier = { .notifier_call = holder_event };

static int __init holder_init(void)
{
	/* kmag's notifier has the lowest priority. One that is added later with it runs after it. */
	holder_notifier.priority = going ? INT_MIN : 0;
	return register_module_notifier(&holder_notifier);
}

static void __exit holder_exit(void)
{
	unregister_module_notifier(&holder_notifier);
}

module_init(holder_init);
module_exit(holder_exit);

MODULE_DESCRIPTION("Holds the loading or the unloading of another module");
MODULE_LICENSE("GPL");
