/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's generic functions for queueing, sleeping and waking, which say nothing of the reason. */
#ifndef KMAG_GRAPH_PLUMBING_H
#define KMAG_GRAPH_PLUMBING_H

#include "util/base.h"

bool is_plumbing(const char *function);

#endif
