/* SPDX-License-Identifier: GPL-2.0-only */
/* The ftrace callback that counts calls as pairs of site and callee. */
#ifndef KMAG_COUNT_CALLBACK_H
#define KMAG_COUNT_CALLBACK_H

#include <linux/ftrace.h>

void kmag_hook_call(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		    struct ftrace_regs *regs);

#endif
