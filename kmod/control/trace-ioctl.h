/* SPDX-License-Identifier: GPL-2.0-only */
/* The ioctls of /dev/kmag that set up and query a tracer. */
#ifndef KMAG_CONTROL_TRACE_IOCTL_H
#define KMAG_CONTROL_TRACE_IOCTL_H

#include <linux/types.h>

struct kmag_recording;

int kmag_trace_ioctl(struct kmag_recording *rec, unsigned int command, void __user *arg);

#endif
