/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Matchers for other tools' text. Each returns the text after its match, or NULL. Each also
 * accepts NULL, so that a chain of them needs one check.
 */
#ifndef KMAG_INPUT_SCAN_H
#define KMAG_INPUT_SCAN_H

#include "util/base.h"

static inline bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline const char *scan_blanks(const char *text)
{
	while (text && is_blank(*text))
		text++;
	return text;
}

static inline const char *scan_char(const char *text, char c)
{
	return text && *text == c ? text + 1 : NULL;
}

/* Matches a decimal number of at most 19 digits, which cannot overflow. */
static inline const char *scan_decimal(const char *text, u64 *value)
{
	const char *start = text;
	u64 sum = 0;

	for (; text && is_digit(*text); text++)
		sum = sum * 10 + (*text - '0');
	*value = sum;
	return text == start || text - start > 19 ? NULL : text;
}

/* Matches a number with up to nine decimals, and multiplies it by 10^9. */
const char *scan_billionths(const char *text, u64 *value);

/*
 * Matches the start of @text against @pattern, in which:
 *   a space  matches any number of blanks, and ~ at least one
 *   %d, %x   match a decimal and a hex number
 *   %f       matches a number as scan_billionths() does
 *   %a, %w   match letters, and anything up to a blank
 *   $        matches the end of the text
 * The numbers are stored in @numbers in order, unless that is NULL.
 */
const char *scan(const char *text, const char *pattern, u64 *numbers);

#endif
