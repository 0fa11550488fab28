/* SPDX-License-Identifier: GPL-2.0-only */
/* Pauses the tracer for suspend, hibernation, kexec and reboot. */
#ifndef KMAG_RECORDING_POWER_H
#define KMAG_RECORDING_POWER_H

#include <linux/types.h>

int kmag_power_init(void);
void kmag_power_exit(void);
bool kmag_power_is_changing(void);

#endif
