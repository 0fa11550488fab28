// SPDX-License-Identifier: GPL-2.0-only
/* Starts and stops the parts of kmag, which counts kernel calls by site, callee and context. */
#include <kmag/version.h>
#include <linux/module.h>

#include "base/ftrace-failure.h"
#include "base/lockdown.h"
#include "control/debugfs.h"
#include "control/device.h"
#include "control/params.h"
#include "recording/cpu-hotplug.h"
#include "recording/module-notifier.h"
#include "recording/power.h"

static int __init kmag_init(void)
{
	int err = kmag_check_lockdown() ?: kmag_cpus_init();

	if (err)
		return err;
	err = kmag_power_init();
	if (err)
		goto err_cpus;
	err = kmag_module_notifier_init();
	if (err)
		goto err_power;
	kmag_debugfs_init();
	err = kmag_device_init();
	if (err)
		goto err_debugfs;

	/*
	 * This starts counting, so it comes last, and little of the loading is counted. No file
	 * can be opened before it.
	 */
	err = kmag_params_init();
	/* A failed init frees the module despite its references, so a pinned kmag must succeed. */
	if (!err || kmag_is_pinned())
		return 0;

	kmag_device_exit();
err_debugfs:
	kmag_debugfs_exit();
	kmag_module_notifier_exit();
err_power:
	kmag_power_exit();
err_cpus:
	kmag_cpus_exit();
	return err;
}

static void __exit kmag_exit(void)
{
	kmag_params_exit();
	kmag_device_exit();
	kmag_debugfs_exit();
	kmag_module_notifier_exit();
	kmag_power_exit();
	kmag_cpus_exit();
	kmag_stay_if_pinned();
}

module_init(kmag_init);
module_exit(kmag_exit);

MODULE_DESCRIPTION("Count every caller/callee pair in the kernel");
MODULE_LICENSE("GPL");
MODULE_VERSION(KMAG_VERSION);
