// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "input/scan.h"

const char *scan_billionths(const char *text, u64 *value)
{
	static const u32 scale[] = { 1000000000, 100000000, 10000000, 1000000, 100000,
				     10000,	 1000,	    100,      10,      1 };
	u64 whole, fraction = 0;
	const char *end = scan_decimal(text, &whole), *dot = end;

	if (end && *end == '.' && is_digit(end[1])) {
		end = scan_decimal(dot + 1, &fraction);
		if (!end || end - dot > 10)
			return NULL;
		fraction *= scale[end - dot - 1];
	}
	*value = MIN(whole, INT64_MAX / NSEC_PER_SEC - 1) * NSEC_PER_SEC + fraction;
	return end;
}

static const char *scan_hex(const char *text, u64 *value)
{
	size_t len = 0;

	for (*value = 0; isxdigit((u8)text[len]); len++)
		*value = *value << 4 | (is_digit(text[len]) ? text[len] : text[len] + 9) % 16U;
	return len && len <= 16 ? text + len : NULL;
}

static const char *scan_run(const char *text, bool only_letters)
{
	const char *end = text;

	while (only_letters ? isalpha((u8)*end) : *end && !is_blank(*end))
		end++;
	return end > text ? end : NULL;
}

static const char *scan_field(const char *text, char kind, u64 **numbers)
{
	u64 unused, *number;

	if (kind == 'a' || kind == 'w')
		return scan_run(text, kind == 'a');
	number = *numbers ? (*numbers)++ : &unused;
	if (kind == 'x')
		return scan_hex(text, number);
	return kind == 'd' ? scan_decimal(text, number) : scan_billionths(text, number);
}

const char *scan(const char *text, const char *pattern, u64 *numbers)
{
	for (; text && *pattern; pattern++) {
		if (*pattern == '%')
			text = scan_field(text, *++pattern, &numbers);
		else if (*pattern == ' ' || (*pattern == '~' && is_blank(*text)))
			text = scan_blanks(text);
		else if (*pattern == '$')
			text = *text ? NULL : text;
		else
			text = *pattern == '~' ? NULL : scan_char(text, *pattern);
	}
	return text;
}
