/* SPDX-License-Identifier: GPL-2.0-only */
/* Functions that queue work without passing a tracepoint. */
#ifndef KMAG_CHAINS_QUEUE_FUNCTIONS_H
#define KMAG_CHAINS_QUEUE_FUNCTIONS_H

#include <linux/types.h>

bool kmag_queues_work(unsigned long callee);
unsigned long kmag_queued_by(unsigned long callee, const unsigned long *arguments, u8 *kind);

#endif
