// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>

#include "util/error.h"

static _Thread_local char message[4096];

void set_error(const char *fmt, ...)
{
	char text[sizeof(message)];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	memcpy(message, text, strlen(text) + 1);
}

const char *last_error(void)
{
	return message;
}
