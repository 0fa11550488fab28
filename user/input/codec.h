/* SPDX-License-Identifier: GPL-2.0-only */
/* The ways in which input may be packed or encoded, for stream.c. */
#ifndef KMAG_INPUT_CODEC_H
#define KMAG_INPUT_CODEC_H

#include "util/error.h"

#define CODEC_MAGIC_MAX 6

struct window {
	u8 *in, *out;
	size_t in_left, out_left;
};

struct codec {
	const char *name;
	const char *package; /* to build with, if there are no functions below */
	void *(*start)(const char *name);
	/* Moves the window on. Returns 1 where the data may end, 0 where it may not, or -1. */
	int (*step)(void *state, struct window *window);
	void (*end)(void *state);
};

/* By the first bytes of the data; NULL for plain data. */
const struct codec *codec_of(const u8 *data, size_t size);

#endif
