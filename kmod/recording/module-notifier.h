/* SPDX-License-Identifier: GPL-2.0-only */
/* Updates the recordings when a module is loaded or unloaded. */
#ifndef KMAG_RECORDING_MODULE_NOTIFIER_H
#define KMAG_RECORDING_MODULE_NOTIFIER_H

int kmag_module_notifier_init(void);
void kmag_module_notifier_exit(void);

#endif
