// SPDX-License-Identifier: GPL-2.0-only
#include <pthread.h>
#include <stdio.h>

#include "util/intern.h"
#include "util/keymap.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct keymap by_hash;
static string_list strings;

/* Returns the length of the printable UTF-8 character at @s, or 0 if there is none. */
static size_t printable_len(const unsigned char *s, size_t left)
{
	static const u32 least[] = { 0, 0, 0xa0, 0x800, 0x10000 };
	size_t len = *s >= 0xf0 ? 4 : *s >= 0xe0 ? 3 : 2;
	u32 code = *s & (0x7f >> len);

	if (*s < 0x80)
		return *s >= ' ' && *s != 0x7f;
	if (*s < 0xc0 || *s > 0xf4 || len > left)
		return 0;
	for (size_t i = 1; i < len; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (s[i] & 0x3f);
	}
	if (code < least[len] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ||
	    code == 0xfffe || code == 0xffff)
		return 0;
	return len;
}

static size_t printable_span(const char *text, size_t len)
{
	size_t at = 0, char_len;

	while (at < len && (char_len = printable_len((const unsigned char *)text + at, len - at)))
		at += char_len;
	return at;
}

static const char *intern_printable(const char *text, size_t len)
{
	u64 hash = 0xcbf29ce484222325ULL; /* FNV-1a */
	const char *copy;

	for (size_t i = 0; i < len; i++)
		hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3ULL;

	pthread_mutex_lock(&lock);
	for (u64 collisions = 0;; collisions++) {
		u32 id = keymap_add(&by_hash, KEY(hash, len, collisions));

		if (id == strings.nr)
			vec_push(&strings, memcpy(xcalloc(len + 1, 1), text, len));
		copy = strings.at[id];
		if (memcmp(copy, text, len) == 0)
			break;
	}
	pthread_mutex_unlock(&lock);
	return copy;
}

const char *intern_len(const char *text, size_t len)
{
	__autofree char *spelt = NULL;
	char *out;

	if (printable_span(text, len) == len)
		return intern_printable(text, len);

	out = spelt = xcalloc(len + 1, 4);
	for (size_t at = 0; at < len;) {
		size_t span = printable_span(text + at, len - at);

		out = mempcpy(out, text + at, span);
		at += span;
		if (at < len)
			out += sprintf(out, "\\x%02x", (unsigned char)text[at++]);
	}
	return intern_printable(spelt, out - spelt);
}

const char *internf(const char *fmt, ...)
{
	__autofree char *text = NULL;
	va_list args;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	return intern(text);
}
