/* SPDX-License-Identifier: GPL-2.0-only */
/* Command lines, from tables that also give the help. Options are not abbreviated. */
#ifndef KMAG_CLI_OPTIONS_H
#define KMAG_CLI_OPTIONS_H

#include <stdio.h>

#include "util/base.h"

struct option {
	const char *name;
	char letter; /* or 0 */
	const char *value; /* its name in the help; NULL for a flag */
	int (*parse)(const char *text, void *result);
	void *result;
	const char *help; /* NULL to keep it out of the help */
};

/* Both @options and arrays of groups end with a zeroed item. */
struct option_group {
	const char *title;
	const struct option *options;
};

#define for_each_option(option, groups)                                          \
	for (const struct option_group *group = (groups); group->title; group++) \
		for (const struct option *(option) = group->options; (option)->name; (option)++)

struct given_option {
	const struct option *option;
	const char *value;
};

struct arguments {
	VEC(struct given_option) given;
	string_list words; /* that are not options */
	char **command; /* what follows "--", or NULL */
	bool help;
};

const struct option *find_option(const struct option_group *groups, const char *word,
				 const char **value);
int parse_options(char **argv, const struct option_group *groups, struct arguments *arguments);
bool option_is_in(const struct option *option, const struct option *table);
bool option_is_named(const struct option *option, const char *const *names);
void forward_options(string_list *words, const struct arguments *arguments,
		     bool (*wanted)(const struct option *option));
void print_options(FILE *out, const struct option_group *groups);

/* Parsers, with the type of their result. */
int parse_flag(const char *text, void *result); /* bool */
int parse_string(const char *text, void *result); /* const char * */
int parse_directory(const char *text, void *result); /* string_list, which it adds to */
int parse_list(const char *text, void *result); /* string_list, split at commas */
int parse_count(const char *text, void *result); /* u64 */
int parse_limit(const char *text, void *result); /* u32: above 0, or UINT32_MAX for "all" */
int parse_contexts(const char *text, void *result); /* u32 */
int parse_cpus(const char *text, void *result); /* struct cpu_set */
int parse_duration(const char *text, void *result); /* u64, in nanoseconds */
int parse_interval(const char *text, void *result); /* the same, within the module's limits */
int parse_time_range(const char *text, void *result); /* struct time_range */

/* For parsers. */
int parse_within(const char *text, u32 *result, u32 least, u32 most);
const void *choose(const char *text, const void *table, size_t item_size);
const string_list *option_choices(const struct option *option);

#endif
