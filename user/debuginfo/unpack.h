/* SPDX-License-Identifier: GPL-2.0-only */
/* Unpacks a debug file, a module or a kernel that may be compressed, and maps it. */
#ifndef KMAG_DEBUGINFO_UNPACK_H
#define KMAG_DEBUGINFO_UNPACK_H

#include "debuginfo/bytes.h"

/* These return a descriptor of the unpacked data, or -1. @name is for messages. */
int open_unpacked(const char *path);
int unpack_bytes(struct bytes packed, const char *name);

int map_whole_file(int fd, const char *name, struct bytes *mapping);
void unmap_bytes(struct bytes *mapping);

#endif
