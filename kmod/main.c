// SPDX-License-Identifier: GPL-2.0-only
/* kmag counts every call in the kernel, by call site, callee and context. */
#include <linux/module.h>

#include "debugfs.h"
#include "params.h"
#include "recording.h"

static int __init kmag_init(void)
{
	int err = kmag_check_lockdown() ?: kmag_recordings_init();

	if (err)
		return err;
	kmag_debugfs_init();

	/* Last, so that little of the loading is counted. */
	err = kmag_params_init();
	if (err) {
		kmag_debugfs_exit();
		kmag_recordings_exit();
	}
	return err;
}

static void __exit kmag_exit(void)
{
	kmag_params_exit();
	kmag_debugfs_exit();
	kmag_recordings_exit();
}

module_init(kmag_init);
module_exit(kmag_exit);

MODULE_DESCRIPTION("Count every caller/callee pair in the kernel");
MODULE_LICENSE("GPL");
