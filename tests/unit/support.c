// SPDX-License-Identifier: GPL-2.0-only
/* The functions that the shared code expects its program to define. */
#include "util/log.h"

void out_of_memory(void)
{
	abort();
}

void note(const char *fmt, ...)
{
}

bool progress_show(const char *fmt, ...)
{
	return false;
}

void progress_clear(void)
{
}
