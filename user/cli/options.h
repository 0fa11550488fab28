/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The command-line parser. One table of options serves the parser, --help, the man pages,
 * completion and the explorer. A table fills one type of struct, and a verb's groups say where
 * each such struct lies within the verb's own options. Options cannot be abbreviated.
 */
#ifndef KMAG_CLI_OPTIONS_H
#define KMAG_CLI_OPTIONS_H

#include <stdio.h>

#include "cli/option-fields.h"

/* A row of a table. A table ends with a zeroed row. */
struct option {
	const char *name;
	char letter; /* of the short form, or 0 */
	const char *value; /* the value's name in the help; NULL for a flag */
	struct option_field field;
	const char *help; /* NULL hides the option from the help and from completion */
};

/* A table as one verb uses it. An array of groups ends with a zeroed group. */
struct option_group {
	const char *title; /* a heading in the help; "" continues the previous group */
	const struct option *options;
	size_t offset; /* of the table's struct, within the verb's options */
};

/* The loop's body also sees the option's group, as @group. */
#define for_each_option(option, groups)                                          \
	for (const struct option_group *group = (groups); group->title; group++) \
		for (const struct option *(option) = group->options; (option)->name; (option)++)

struct given_option {
	const struct option *option;
	const char *value;
};

/* A command line as it was typed. */
struct arguments {
	VEC(struct given_option) given;
	string_list operands; /* the words that are not options */
	char **command; /* the words after "--", or NULL */
	bool help;
};

int parse_options(char **argv, const struct option_group *groups, void *options,
		  struct arguments *arguments);
void free_options(const struct option_group *groups, void *options, struct arguments *arguments);
void print_options(FILE *out, const struct option_group *groups);

const struct option *find_option(const struct option_group *groups, const char *word,
				 const char **value);
bool option_is_in(const struct option *option, const struct option *table);
bool option_is_named(const struct option *option, const char *const *names);
void forward_options(string_list *words, const struct arguments *arguments,
		     bool (*wanted)(const struct option *option));

#endif
