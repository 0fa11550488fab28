/* SPDX-License-Identifier: GPL-2.0-only */
/* Removes what terminals, mail and logs add to a line: escapes, quoting and timestamps. */
#ifndef KMAG_INPUT_LINE_CLEANUP_H
#define KMAG_INPUT_LINE_CLEANUP_H

#include "util/base.h"

bool has_odd_bytes(const char *data, size_t size);
size_t strip_odd_bytes(char *line, size_t len);
size_t margin_len(const char *line);

#endif
