/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the bytes of a file or a pipe, unpacking compressed data and turning UTF-16 into UTF-8. */
#ifndef KMAG_INPUT_BYTE_STREAM_H
#define KMAG_INPUT_BYTE_STREAM_H

#include <sys/types.h>

#include "util/base.h"

/* The smallest buffer for stream_read(): room for any one UTF-8 character. */
#define STREAM_READ_MIN 4

/* Takes ownership of @fd. @name is for messages. */
struct byte_stream *stream_open(int fd, const char *name);
void stream_close(struct byte_stream *stream);

/* Returns the number of bytes read, 0 at the end, or -1. */
ssize_t stream_read(struct byte_stream *stream, void *buffer, size_t size);

/*
 * Has reading ended because the compressed data is truncated? libarchive unpacks whole blocks of
 * 64 KiB (zstd: 128 KiB; lz4: up to 4 MiB), so the block that holds the cut was not read.
 */
bool stream_is_cut(const struct byte_stream *stream);

/* How much of the file has been read, in percent; -1 if its size is unknown. */
int stream_percent(const struct byte_stream *stream);

/*
 * For libraries that seek, these return a descriptor of all the unpacked data, or -1. Unless the
 * stream is an uncompressed regular file, they copy it into TMPDIR or into memory. @head is what
 * the caller has already read; stream_to_memory() takes an unread stream.
 */
int stream_to_file(struct byte_stream *stream, const void *head, size_t size);
int stream_to_memory(struct byte_stream *stream);

#endif
