// SPDX-License-Identifier: GPL-2.0-only
#include <kmag/device.h>
#include <kmag/format.h>
#include <sys/stat.h>

#include "cli/options.h"
#include "model/profile.h"
#include "util/cpulist.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/suggest.h"
#include "util/text.h"

#define HELP_COLUMN 26

/* What choose() last had to choose from. */
static string_list offered;

/* @word is "--name", "--name=value", "-n" or "-nvalue". */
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
	string_list names = {};

	for_each_option(option, groups)
		vec_push(&names, internf("--%s", option->name));
	word = intern_len(word, strcspn(word, "="));
	set_error("unknown option %s; the nearest are: %s", word, near_matches(word, &names));
	vec_free(&names);
	return -1;
}

/* Takes the option at *argv, and steps over its value if that is a word of its own. */
static int parse_option(char ***argv, const struct option_group *groups,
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
	if (option->parse(value, option->result))
		return fail("--%s %s: %s", option->name, intern(value ?: ""), last_error());
	vec_push(&arguments->given, { option, value });
	return 0;
}

int parse_options(char **argv, const struct option_group *groups, struct arguments *arguments)
{
	for (; *argv && !arguments->command; argv++) {
		if (streq(*argv, "--"))
			arguments->command = argv + 1;
		else if (streq(*argv, "--help") || streq(*argv, "-h"))
			arguments->help = true;
		else if (**argv != '-' || streq(*argv, "-"))
			vec_push(&arguments->words, *argv);
		else if (parse_option(&argv, groups, arguments))
			return -1;
	}
	return 0;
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

/* Adds the @wanted options to @words again, for another kmag. */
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

int parse_flag(const char *text, void *result)
{
	*(bool *)result = true;
	return 0;
}

int parse_string(const char *text, void *result)
{
	*(const char **)result = text;
	return 0;
}

int parse_directory(const char *text, void *result)
{
	struct stat status;

	if (stat(text, &status) || !S_ISDIR(status.st_mode))
		return fail("there is no such directory");
	vec_push((string_list *)result, text);
	return 0;
}

int parse_list(const char *text, void *result)
{
	string_list *list = result;
	u32 before = list->nr;

	while (*(text += strspn(text, ", "))) {
		size_t len = strcspn(text, ","), trimmed = len;

		while (text[trimmed - 1] == ' ')
			trimmed--;
		vec_push(list, intern_len(text, trimmed));
		text += len;
	}
	return list->nr > before ? 0 : fail("the list is empty");
}

int parse_count(const char *text, void *result)
{
	return parse_u64(text, 10, result) ? 0 : fail("expected a whole number");
}

int parse_limit(const char *text, void *result)
{
	u64 limit = UINT32_MAX;

	if (!streq(text, "all") && (!parse_u64(text, 10, &limit) || !limit))
		return fail("expected a number above 0, or 'all'");
	*(u32 *)result = MIN(limit, UINT32_MAX);
	return 0;
}

static int add_context(const char *name, u32 *contexts)
{
	const char *names[KMAG_NR_CONTEXTS + 1] = {}, *const * chosen;

	for (int i = 0; i < KMAG_NR_CONTEXTS; i++)
		names[i] = kmag_context_name(i);
	chosen = choose(name, names, sizeof(*names));
	if (!chosen)
		return -1;
	*contexts |= BIT(chosen - names);
	return 0;
}

int parse_contexts(const char *text, void *result)
{
	string_list names = {};
	int err = parse_list(text, &names);

	vec_for_each(name, &names)
		err = err ?: add_context(*name, result);
	vec_free(&names);
	return err;
}

int parse_cpus(const char *text, void *result)
{
	return cpu_set_parse_list(result, text);
}

int parse_duration(const char *text, void *result)
{
	u64 *ns = result;

	return parse_time(text, ns) && *ns ?
		       0 :
		       fail("expected a time above 0, such as 500ms, 5s or 2m");
}

int parse_interval(const char *text, void *result)
{
	u64 *ns = result;

	if (parse_time(text, ns) && *ns >= KMAG_INTERVAL_MIN_NS && *ns <= KMAG_INTERVAL_MAX_NS)
		return 0;
	return fail("expected a time from 1ms to 1h, such as 100ms");
}

int parse_time_range(const char *text, void *result)
{
	struct time_range *range = result;
	const char *dots = strstr(text, "..");

	*range = (struct time_range){ 0, UINT64_MAX };
	if (!dots || (dots > text && !parse_time(intern_len(text, dots - text), &range->from_ns)) ||
	    (dots[2] && !parse_time(dots + 2, &range->to_ns)))
		return fail("expected a range such as 1s..2.5s, ..300ms or 4s..");
	return range->from_ns < range->to_ns ? 0 : fail("the range must end after it starts");
}

int parse_within(const char *text, u32 *result, u32 least, u32 most)
{
	u64 value;

	if (!parse_u64(text, 10, &value) || value < least || value > most)
		return fail("expected a number from %u to %u", least, most);
	*result = value;
	return 0;
}

/* The item of @table named @text, or NULL. Items start with a name; the last has none. */
const void *choose(const char *text, const void *table, size_t item_size)
{
	const char *const *item;

	offered.nr = 0;
	for (item = table; *item && !streq(*item, text); item += item_size / sizeof(*item))
		vec_push(&offered, *item);
	if (!*item)
		set_error("expected one of: %s", join(&offered, ", "));
	return *item ? item : NULL;
}

/* The values of an option that has a fixed set. This spoils its result. */
const string_list *option_choices(const struct option *option)
{
	offered.nr = 0;
	option->parse("?", option->result);
	return &offered;
}
