/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A function of --under that has a symbol may also be inlined into others of its source file, and
 * run only there. Those hosts must start a tree too.
 */
#ifndef KMAG_DEBUGINFO_PROBE_ROOT_HOSTS_H
#define KMAG_DEBUGINFO_PROBE_ROOT_HOSTS_H

#include "debuginfo/probe/planner.h"

/* Sets the planner's @hosts for its file. */
void find_root_hosts(struct planner *planner);

#endif
