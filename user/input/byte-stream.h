/* SPDX-License-Identifier: GPL-2.0-only */
/* The bytes of a file or a pipe: unpacked if they were compressed, and UTF-8 if they were UTF-16. */
#ifndef KMAG_INPUT_BYTE_STREAM_H
#define KMAG_INPUT_BYTE_STREAM_H

#include <sys/types.h>

#include "util/base.h"

/* The least that stream_read() may be asked for: room for any one character. */
#define STREAM_READ_MIN 4

struct stream;

struct stream *stream_open(int fd, const char *name); /* takes over @fd */
void stream_close(struct stream *stream);
ssize_t stream_read(struct stream *stream, void *buffer, size_t size);

/* Did the compressed data stop short? All that came before the cut has been read. */
bool stream_is_cut(const struct stream *stream);
/* How much of the file has been read, in percent; -1 if its size is unknown. */
int stream_percent(const struct stream *stream);
int stream_to_file(struct stream *stream, const void *head, size_t size);

#endif
