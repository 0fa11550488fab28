/* SPDX-License-Identifier: GPL-2.0-only */
/* The user who invoked kmag. Under sudo that is not root, but the user behind it. */
#ifndef KMAG_UTIL_INVOKER_H
#define KMAG_UTIL_INVOKER_H

/*
 * Between these two, the process has that user's ids and groups, and no capability.
 * They do not nest. invoker_leave() keeps errno, and is not called after a failure.
 */
int invoker_enter(void);
void invoker_leave(void);

/* The name of the user behind sudo, or NULL without sudo. */
const char *invoker_name(void);

#endif
