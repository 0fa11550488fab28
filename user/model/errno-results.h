/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds out which traced functions return errnos. C has no type for them: an int of -1 may be
 * -EPERM, or a count that went below zero, or "none".
 */
#ifndef KMAG_MODEL_ERRNO_RESULTS_H
#define KMAG_MODEL_ERRNO_RESULTS_H

#include "model/profile.h"

/* Sets @negative_results of each point. */
void trace_classify_results(struct profile *profile);

const struct variable *point_netlink_error(const struct trace *trace, const struct point *point);
bool point_declares_errno(const struct trace *trace, const struct point *point);
bool call_passes_errno_up(const struct profile *profile, const struct traced_call *call);
/* SYSCALL_DEFINE puts a system call's code into a function with this prefix, which has no hook. */
#define SYSCALL_BODY "__do_sys_"

/* The function that sends the answer to a netlink request, and its error and message arguments. */
#define NETLINK_ACK "netlink_ack"
#define NETLINK_ERROR "err"
#define NETLINK_EXTACK "extack"

const char *point_syscall(const struct point *point);

#endif
