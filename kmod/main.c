// SPDX-License-Identifier: GPL-2.0-only
/* kmag counts every call in the kernel, by call site, callee and context. */
#include <kmag/version.h>
#include <linux/module.h>

#include "debugfs.h"
#include "device.h"
#include "follow.h"
#include "params.h"

static int __init kmag_init(void)
{
	int err = kmag_check_lockdown() ?: kmag_follow_init();

	if (err)
		return err;
	kmag_debugfs_init();
	err = kmag_device_init();
	if (err)
		goto err_debugfs;

	/* Last, so that little of the loading is counted. Until then no file opens. */
	err = kmag_params_init();
	if (err)
		goto err_device;
	return 0;

err_device:
	kmag_device_exit();
err_debugfs:
	kmag_debugfs_exit();
	kmag_follow_exit();
	return err;
}

static void __exit kmag_exit(void)
{
	kmag_params_exit();
	kmag_device_exit();
	kmag_debugfs_exit();
	kmag_follow_exit();
}

module_init(kmag_init);
module_exit(kmag_exit);

MODULE_DESCRIPTION("Count every caller/callee pair in the kernel");
MODULE_LICENSE("GPL");
MODULE_VERSION(KMAG_VERSION);
