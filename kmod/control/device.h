/* SPDX-License-Identifier: GPL-2.0-only */
/* /dev/kmag, which drives a recording for as long as it is open. */
#ifndef KMAG_CONTROL_DEVICE_H
#define KMAG_CONTROL_DEVICE_H

int kmag_device_init(void);
void kmag_device_exit(void);

#endif
