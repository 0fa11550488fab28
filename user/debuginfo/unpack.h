/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_DEBUGINFO_UNPACK_H
#define KMAG_DEBUGINFO_UNPACK_H

int open_unpacked(const char *path);

#endif
