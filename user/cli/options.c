// SPDX-License-Identifier: GPL-2.0-only
/* Parses a command line by tables of options, and prints their help. */
#include "cli/options.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/suggest.h"

#define HELP_COLUMN 26

/*
 * Returns the option that @word names, or NULL. @word is "--name", "--name=value", "-n" or
 * "-nvalue". Sets @value to the value within @word, or to NULL.
 */
const struct option *find_option(const struct option_group *groups, const char *word,
				 const char **value)
{
	for_each_option(option, groups) {
		const char *rest = word[1] == '-' ? skip_prefix(word + 2, option->name) : NULL;

		if (rest && (!*rest || *rest == '=')) {
			*value = *rest ? rest + 1 : NULL;
			return option;
		}
		if (word[1] == option->letter) {
			*value = word[2] ? word + 2 : NULL;
			return option;
		}
	}
	return NULL;
}

static int unknown_option(const struct option_group *groups, const char *word)
{
	__autofree string_list names = {};

	for_each_option(option, groups)
		vec_push(&names, internf("--%s", option->name));
	word = intern_len(word, strcspn(word, "="));
	return fail("unknown option %s; the nearest are: %s", word, near_matches(word, &names));
}

bool option_is_in(const struct option *option, const struct option *table)
{
	while (table->name && table != option)
		table++;
	return table->name;
}

/* @names ends with NULL. */
bool option_is_named(const struct option *option, const char *const *names)
{
	while (*names && !streq(*names, option->name))
		names++;
	return *names;
}

/* Returns the member of @options that stores @option, which must be in one of @groups. */
static void *member_of(void *options, const struct option_group *groups,
		       const struct option *option)
{
	while (!option_is_in(option, groups->options))
		groups++;
	return (char *)options + groups->offset + option->field.offset;
}

/* Parses the option at **argv, and advances *argv if the value is a separate word. */
static int parse_option(char ***argv, const struct option_group *groups, void *options,
			struct arguments *arguments)
{
	const char *value, *word = **argv;
	const struct option *option = find_option(groups, word, &value);

	if (!option)
		return unknown_option(groups, word);
	if (!option->value && value)
		return fail("--%s takes no value", option->name);
	if (option->value && !value && (*argv)[1])
		value = *++*argv;
	if (option->value && (!value || !*value))
		return fail("--%s needs a value: %s", option->name, option->value);
	if (option->field.parse(&option->field, value, member_of(options, groups, option)))
		return fail("--%s %s: %s", option->name, intern(value ?: ""), last_error());
	vec_push(&arguments->given, { option, value });
	return 0;
}

/*
 * Parses @argv into @options, the struct that @groups describe, and into the zeroed @arguments.
 * The caller calls free_options(), also after a failure.
 */
int parse_options(char **argv, const struct option_group *groups, void *options,
		  struct arguments *arguments)
{
	for (; *argv && !arguments->command; argv++) {
		if (streq(*argv, "--"))
			arguments->command = argv + 1;
		else if (streq(*argv, "--help") || streq(*argv, "-h"))
			arguments->help = true;
		else if (**argv != '-' || streq(*argv, "-"))
			vec_push(&arguments->operands, *argv);
		else if (parse_option(&argv, groups, options, arguments))
			return -1;
	}
	return 0;
}

void free_options(const struct option_group *groups, void *options, struct arguments *arguments)
{
	for_each_option(option, groups)
		field_free(&option->field, member_of(options, group, option));
	vec_free(&arguments->given);
	vec_free(&arguments->operands);
}

/* Adds the given options that are @wanted to @words, the command line of another kmag. */
void forward_options(string_list *words, const struct arguments *arguments,
		     bool (*wanted)(const struct option *option))
{
	vec_for_each(given, &arguments->given) {
		if (!wanted(given->option))
			continue;
		vec_push(words, internf("--%s", given->option->name));
		if (given->value)
			vec_push(words, given->value);
	}
}

static void print_option(FILE *out, const struct option *option)
{
	int width = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "  ");

	width += fprintf(out, "--%s %s", option->name, option->value ?: "");
	if (width >= HELP_COLUMN) {
		fputc('\n', out);
		width = 0;
	}
	fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void print_options(FILE *out, const struct option_group *groups)
{
	for_each_option(option, groups) {
		if (option == group->options && *group->title)
			fprintf(out, "\n%s:\n", group->title);
		if (option->help)
			print_option(out, option);
	}
}
