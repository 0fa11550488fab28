/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_JUMPS_H
#define KMAG_JUMPS_H

#include <linux/types.h>

bool kmag_was_tail_call(unsigned long site, unsigned long first, unsigned long second,
			char *symbol);

#endif
