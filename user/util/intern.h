/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One copy of each string, for the life of the program: equal strings have equal
 * addresses and nobody frees them. Any thread may call these.
 *
 * All text from outside comes in through here, and the copy is always printable
 * UTF-8: any other byte is spelt \xHH. No output has to fear a control character.
 */
#ifndef KMAG_UTIL_INTERN_H
#define KMAG_UTIL_INTERN_H

#include "util/base.h"

const char *intern_len(const char *text, size_t len) __attribute__((returns_nonnull));
const char *internf(const char *fmt, ...) __printf(1, 2) __attribute__((returns_nonnull));

static inline const char *intern(const char *text)
{
	return intern_len(text, strlen(text));
}

#endif
