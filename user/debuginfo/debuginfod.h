/* SPDX-License-Identifier: GPL-2.0-only */
/* Downloads debug files from the servers in DEBUGINFOD_URLS. */
#ifndef KMAG_DEBUGINFO_DEBUGINFOD_H
#define KMAG_DEBUGINFO_DEBUGINFOD_H

const char *fetch_debug_file(const char *name, const char *build_id);

#endif
