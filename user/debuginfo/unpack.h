/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens debug files that may be compressed. libdw, as Debian 12 builds it, cannot unpack zstd. */
#ifndef KMAG_DEBUGINFO_UNPACK_H
#define KMAG_DEBUGINFO_UNPACK_H

/* Returns a descriptor of the file's uncompressed content, or -1. */
int open_unpacked(const char *path);

#endif
