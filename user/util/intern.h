/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * String interning: one copy of each string, kept until exit. Equal strings have equal addresses,
 * and nobody frees them. Thread-safe.
 *
 * All text from outside is interned, and the copy is always printable UTF-8, with any other byte
 * spelt \xHH. So no output code has to handle control characters.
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
