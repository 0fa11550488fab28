// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>

#include "util/intern.h"
#include "util/text.h"

/* Format @n as 1,234,567, whatever the locale. */
struct short_text grouped(u64 n)
{
	struct short_text result;
	char digits[24], *out = result.text;
	int len = sprintf(digits, "%" PRIu64, n);

	for (int i = 0; i < len; i++) {
		if (i && (len - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits[i];
	}
	*out = '\0';
	return result;
}

/* Format @n in few characters: 9,999, and then 12.3k, 123k, 1.23M. */
struct short_text abbreviated(u64 n)
{
	const char *unit = "kMGTPE";
	double value = (double)n / 1000;
	struct short_text result;

	if (n < 10000)
		return grouped(n);
	for (; value >= 999.5; unit++)
		value /= 1000;
	snprintf(result.text, sizeof(result.text), "%.3g%c", value, *unit);
	return result;
}

struct short_text format_time(u64 ns, enum time_style style)
{
	static const char *const units[] = { "ns", "µs", "ms", "s" };
	size_t unit = 0, least_unit = style == TIME_DURATION ? 2 : 0;
	double value = (double)ns;
	struct short_text result;
	int decimals = 0;

	for (; (value >= 999.5 || unit < least_unit) && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= 1000;
	if (style == TIME_DURATION)
		decimals = 1;
	else if (style == TIME_LATENCY && unit)
		decimals = (value < 99.95) + (value < 9.995);

	if (style == TIME_ROUNDED ? value < 999.5 : style == TIME_DURATION && unit == least_unit)
		snprintf(result.text, sizeof(result.text), "%.3g %s", value, units[unit]);
	else
		snprintf(result.text, sizeof(result.text), "%.*f %s", decimals, value, units[unit]);
	return result;
}

/* Accept only digits, in base 10 or 16: no sign, blank, prefix or overflow. */
bool parse_u64(const char *text, int base, u64 *value)
{
	*value = 0;
	do {
		int c = (unsigned char)*text;

		if (!(base == 16 ? isxdigit(c) : isdigit(c)) ||
		    __builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, isdigit(c) ? c - '0' : tolower(c) - 'a' + 10,
					   value))
			return false;
	} while (*++text);
	return true;
}

/* Parse a number with a unit, such as 1.5s. A bare number means seconds. */
bool parse_time(const char *text, u64 *ns)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "", 1e9 }, { "s", 1e9 },  { "ms", 1e6 },   { "us", 1e3 },
		      { "ns", 1 }, { "m", 60e9 }, { "min", 60e9 }, { "h", 3600e9 } };
	const char *unit = text + strspn(text, "0123456789.");
	char *end;
	double value = strtod(text, &end);

	if (end == text || end != unit)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (streq(unit, units[i].name) && value * units[i].ns < 1e18) {
			*ns = llround(value * units[i].ns);
			return true;
		}
	}
	return false;
}

/* Parse a size such as 64k, 8MiB, 1.5 GB or 4096. Units are powers of 1024, in either case. */
bool parse_size(const char *text, u64 *bytes)
{
	static const char prefixes[] = "kmgt";
	const char *unit = text + strspn(text, "0123456789."), *prefix;
	char *end;
	double value = strtod(text, &end);

	if (end == text || end != unit)
		return false;
	unit += *unit == ' ';
	prefix = *unit ? strchr(prefixes, tolower((unsigned char)*unit)) : NULL;
	if (prefix) {
		value = ldexp(value, 10 * (int)(prefix - prefixes + 1));
		unit += tolower((unsigned char)unit[1]) == 'i' ? 2 : 1;
	}
	if ((*unit && strcasecmp(unit, "b") != 0) || value >= 1e18)
		return false;
	*bytes = llround(value);
	return true;
}

/* Return @bytes in hex, interned. */
const char *hex_text(const unsigned char *bytes, size_t nr)
{
	char *hex = xcalloc(2 * nr + 1, 1);
	const char *text;

	for (size_t i = 0; i < nr; i++)
		sprintf(hex + 2 * i, "%02x", bytes[i]);
	text = intern(hex);
	free(hex);
	return text;
}

/* Count the characters of UTF-8 @text. */
u32 text_width(const char *text)
{
	u32 width = 0;

	for (; *text; text++)
		width += (*text & 0xc0) != 0x80;
	return width;
}

/* The Levenshtein distance, ignoring case. */
u32 edit_distance(const char *a, const char *b)
{
	size_t len = strlen(b);
	u32 *row = xcalloc(len + 1, sizeof(*row)), edits;

	for (size_t j = 0; j <= len; j++)
		row[j] = j;
	for (; *a; a++) {
		u32 diagonal = row[0]++;

		for (size_t j = 1; j <= len; j++) {
			u32 swap = diagonal +
				   (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
			u32 skip = MIN(row[j], row[j - 1]) + 1;

			diagonal = row[j];
			row[j] = MIN(swap, skip);
		}
	}
	edits = row[len];
	free(row);
	return edits;
}

/* The result is interned. */
const char *join(const string_list *list, const char *separator)
{
	size_t size = 1;
	const char *result;
	char *text, *out;

	vec_for_each(item, list)
		size += strlen(*item) + strlen(separator);
	out = text = xcalloc(size, 1);
	vec_for_each(item, list)
		out = stpcpy(stpcpy(out, item == list->at ? "" : separator), *item);
	result = intern(text);
	free(text);
	return result;
}

/* Join the first @most items, and say how many more there are. */
const char *join_some(const string_list *list, const char *separator, u32 most)
{
	string_list first = { list->at, MIN(list->nr, most) };

	if (list->nr <= most)
		return join(list, separator);
	return internf("%s%s%s more", join(&first, separator), separator,
		       grouped(list->nr - most).text);
}

/* Add the interned @item unless @list has it. The search is linear, so @list must be short. */
void add_once(string_list *list, const char *item)
{
	vec_for_each(old, list)
		if (*old == item)
			return;
	vec_push(list, item);
}

/* The result is interned. */
const char *path_dir(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? intern_len(path, MAX(slash - path, 1)) : intern(".");
}

const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/*
 * Replace a home directory by "~": a user's name does not belong in a file that is passed on.
 * The result is interned.
 */
const char *path_without_home(const char *path)
{
	const char *user = skip_prefix(path, "/home/") ?: skip_prefix(path, "/var/home/");
	const char *rest = user ? strchr(user, '/') : NULL;

	return rest ? internf("~%s", rest) : intern(path);
}

/* Replace each @old in @text by @new, like the kernel's function of this name. */
char *strreplace(char *text, char old, char new)
{
	for (char *at = text; (at = strchr(at, old));)
		*at++ = new;
	return text;
}

/* Does @text match one of the @nr @globs? NULL matches none. */
bool matches_any(const char *const *globs, size_t nr, const char *text)
{
	for (size_t i = 0; text && i < nr; i++)
		if (fnmatch(globs[i], text, 0) == 0)
			return true;
	return false;
}

/* Add "LABEL a,b" to @phrases, unless there are no @items. */
void add_labelled_list(string_list *phrases, const char *label, const string_list *items)
{
	if (items->nr)
		vec_push(phrases, internf("%s %s", label, join(items, ",")));
}
