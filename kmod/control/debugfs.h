/* SPDX-License-Identifier: GPL-2.0-only */
/* kmag's directory in debugfs, with the files "edges" and "stats". */
#ifndef KMAG_CONTROL_DEBUGFS_H
#define KMAG_CONTROL_DEBUGFS_H

void kmag_debugfs_init(void);
void kmag_debugfs_exit(void);

#endif
