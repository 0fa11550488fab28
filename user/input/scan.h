/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Matching other tools' text. Each function returns what follows its match, or
 * NULL, and passes a NULL on, so that a row of them needs one check.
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

/* Of at most 19 digits, which cannot overflow. */
static inline const char *scan_decimal(const char *text, u64 *value)
{
	const char *start = text;
	u64 sum = 0;

	for (; text && is_digit(*text); text++)
		sum = sum * 10 + (*text - '0');
	*value = sum;
	return text == start || text - start > 19 ? NULL : text;
}

const char *scan_billionths(const char *text, u64 *value);

/*
 * In @pattern a blank stands for any blanks or none, and ~ for at least one.
 *   %d, %x  a decimal or a hex number
 *   %f      a number with or without a fraction, in billionths
 *   %a, %w  letters; anything up to a blank
 *   $       the end of the text
 * Numbers go to @numbers in order, unless that is NULL.
 */
const char *scan(const char *text, const char *pattern, u64 *numbers);

#endif
