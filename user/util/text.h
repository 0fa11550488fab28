/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers and names, to and from text. */
#ifndef KMAG_UTIL_TEXT_H
#define KMAG_UTIL_TEXT_H

#include "util/base.h"

/* Formatted by value, so that several fit into one printf(): grouped(n).text */
struct short_text {
	char text[32];
};

struct short_text grouped(u64 n);
struct short_text abbreviated(u64 n);
struct short_text duration_text(u64 ns);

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
