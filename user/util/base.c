// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "util/base.h"

static void *checked(void *memory)
{
	if (!memory)
		out_of_memory();
	return memory;
}

void *xcalloc(size_t nr, size_t size)
{
	return checked(calloc(nr ?: 1, size));
}

void *xrealloc(void *old, size_t nr, size_t size)
{
	return checked(reallocarray(old, nr ?: 1, size));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xvasprintf(const char *fmt, va_list args)
{
	char *text;

	return checked(vasprintf(&text, fmt, args) < 0 ? NULL : text);
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	return text;
}

void *vec_grow(void *items, u32 *room, size_t size)
{
	if (*room >= NONE / 2)
		out_of_memory();
	*room = *room ? *room * 2 : 8;
	return xrealloc(items, *room, size);
}
