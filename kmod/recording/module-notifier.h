/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_RECORDING_MODULE_NOTIFIER_H
#define KMAG_RECORDING_MODULE_NOTIFIER_H

int kmag_follow_init(void);
void kmag_follow_exit(void);

#endif
