/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints a recording as a snapshot, through a seq_file. */
#ifndef KMAG_RECORDING_SNAPSHOT_FILE_H
#define KMAG_RECORDING_SNAPSHOT_FILE_H

#include <linux/fs.h>

#include "recording/recording.h"

int kmag_snapshot_open(struct file *file, struct kmag_recording *rec);
int kmag_snapshot_release(struct inode *inode, struct file *file);

#endif
