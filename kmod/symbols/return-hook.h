/* SPDX-License-Identifier: GPL-2.0-only */
/* The functions whose addresses other tracers put in place of return addresses. */
#ifndef KMAG_SYMBOLS_RETURN_HOOK_H
#define KMAG_SYMBOLS_RETURN_HOOK_H

#include <linux/string.h>

static inline bool kmag_is_return_hook(const char *symbol)
{
	return !strcmp(symbol, "return_to_handler") || !strcmp(symbol, KMAG_KRETPROBE_HOOK);
}

#endif
