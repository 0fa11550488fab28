/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers and names, to and from text. */
#ifndef KMAG_UTIL_TEXT_H
#define KMAG_UTIL_TEXT_H

#include "util/base.h"

/*
 * A short string that is returned by value, so that one printf() can take several:
 * grouped(n).text
 */
struct short_text {
	char text[32];
};

struct short_text grouped(u64 n);
struct short_text abbreviated(u64 n);

enum time_style {
	TIME_LATENCY, /* three digits, from nanoseconds up: "2.50 µs" */
	TIME_BOUND, /* a round number, as between the buckets of a histogram: "20 ms" */
	TIME_ROUNDED, /* the digits that are not zero: "2.5 ms", "300 ms" */
	TIME_DURATION, /* of a recording or an interval: "0.5 ms", "100 ms", "2.5 s" */
};

struct short_text format_time(u64 ns, enum time_style style);

static inline struct short_text latency_text(u64 ns)
{
	return format_time(ns, TIME_LATENCY);
}

static inline struct short_text duration_text(u64 ns)
{
	return format_time(ns, TIME_DURATION);
}

static inline const char *plural(u64 n)
{
	return n == 1 ? "" : "s";
}

bool parse_u64(const char *text, int base, u64 *value);
bool parse_time(const char *text, u64 *ns);
bool parse_size(const char *text, u64 *bytes);
const char *hex_text(const unsigned char *bytes, size_t nr);
u32 text_width(const char *text);
u32 edit_distance(const char *a, const char *b);
const char *join(const string_list *list, const char *separator);
const char *join_some(const string_list *list, const char *separator, u32 most);
void add_labelled_list(string_list *phrases, const char *label, const string_list *items);
void add_once(string_list *list, const char *item);
const char *path_dir(const char *path);
const char *path_base(const char *path);
const char *path_without_home(const char *path);
char *strreplace(char *text, char old, char new);
bool matches_any(const char *const *globs, size_t nr, const char *text);

#endif
