/* SPDX-License-Identifier: GPL-2.0-only */
/* The check for kernel lockdown. */
#ifndef KMAG_BASE_LOCKDOWN_H
#define KMAG_BASE_LOCKDOWN_H

int kmag_check_lockdown(void);

#endif
