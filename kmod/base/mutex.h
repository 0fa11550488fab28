/* SPDX-License-Identifier: GPL-2.0-only */
/* The module's one global mutex. */
#ifndef KMAG_BASE_MUTEX_H
#define KMAG_BASE_MUTEX_H

#include <linux/mutex.h>

/*
 * Serialises everything but the callbacks and the arrival of a new CPU. The module notifier
 * takes it too, so while it is held no module with counts can be unloaded, and every address
 * keeps its name.
 */
extern struct mutex kmag_lock;

#endif
