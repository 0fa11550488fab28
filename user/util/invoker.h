/* SPDX-License-Identifier: GPL-2.0-only */
/* Switches to the rights of the user who invoked kmag: under sudo, the user who ran sudo. */
#ifndef KMAG_UTIL_INVOKER_H
#define KMAG_UTIL_INVOKER_H

/*
 * From invoker_enter() to invoker_leave(), the process has that user's ids and groups, and no
 * capabilities. The calls do not nest. Do not call invoker_leave() after a failed invoker_enter().
 * It preserves errno.
 */
int invoker_enter(void);
void invoker_leave(void);

/* Returns the name of the user who ran sudo. NULL without sudo, or before invoker_enter(). */
const char *invoker_name(void);

#endif
