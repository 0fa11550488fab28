/* SPDX-License-Identifier: GPL-2.0-only */
/* The records in the file kmag_stream, of debugfs. */
#ifndef KMAG_TESTS_MODULES_STREAM_H
#define KMAG_TESTS_MODULES_STREAM_H

#include <linux/types.h>

struct stream_call {
	__u64 callee, site;
	__u32 stack; /* a number for the stack that the call is on */
	__u32 depth; /* hooked calls in progress on that stack */
};

#endif
