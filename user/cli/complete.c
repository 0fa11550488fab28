// SPDX-License-Identifier: GPL-2.0-only
/*
 * Shell completion: prints the candidates for the last word of a command line, one on each line.
 * The special lines ":files", ":dirs" and ":command" ask the shell to complete those itself.
 */
#include <sys/stat.h>

#include "cli/complete.h"
#include "graph/load.h"
#include "import/formats.h"
#include "util/intern.h"
#include "util/text.h"

#define SHELL_SAFE "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

/*
 * Prints @word if it completes the last item of the comma-separated list @start. A word with
 * characters that a shell would interpret is left out.
 */
void complete_word(const char *start, const char *word)
{
	const char *comma = strrchr(start, ','), *item = comma ? comma + 1 : start;

	if (skip_prefix(word, item) && !word[strspn(word, SHELL_SAFE)])
		printf("%.*s%s\n", (int)(item - start), start, word);
}

/* Only a regular file is read: a pipe or a device would hang the shell. */
static bool is_plain_recording(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && is_recording(path);
}

static void complete_from_recording(const char *path, const char *start, bool modules)
{
	const struct read_options options = { .intervals.only_sums = true };
	struct profile profile = {};
	struct keymap names = {};

	if (is_plain_recording(path) && !read_profile(path, &options, &profile)) {
		for (u32 i = 0; i < (modules ? profile.objects.nr : profile.functions.nr); i++) {
			const char *name = modules ? profile.objects.at[i].name :
						     source_name(profile.functions.at[i].name);
			u32 before = names.keys.nr;

			if (keymap_add(&names, KEY(KEY_PTR(name))) == before)
				complete_word(start, name);
		}
	}
	keymap_free(&names);
	profile_free(&profile);
}

/* @kind is the value's name in the help, such as FILE. @option is NULL for an operand. */
static void complete_value(const char *kind, const struct option *option, const char *recording,
			   const char *start)
{
	struct choices choices = option ? option->field.choices : (struct choices){};

	if (skip_prefix(kind, "GLOB") || skip_prefix(kind, "FUNC"))
		complete_from_recording(recording, start, option && streq(option->name, "module"));
	else if (streq(kind, "DIR"))
		puts(":dirs");
	else if (strstr(kind, "FILE") || strstr(kind, "BEFORE") || streq(kind, "KERNEL") ||
		 streq(kind, "SNAP"))
		puts(":files");
	for (u32 i = 0; choices.items && choice_name(choices, i); i++)
		complete_word(start, choice_name(choices, i));
}

static void complete_option(const struct option_group *groups, const char *start)
{
	for_each_option(option, groups)
		if (option->help)
			complete_word(start, internf("--%s", option->name));
	complete_word(start, "--help");
}

/* Completes the last of @words, which are those after the verb. There is at least one. */
void complete_arguments(const struct verb *verb, char **words)
{
	const char *recording = DEFAULT_RECORDING, *value = NULL;
	const struct option *option = NULL;
	u32 nr_operands = 0;

	for (; words[1]; words++) {
		if (option) {
			option = NULL;
		} else if (streq(*words, "--")) {
			puts(verb->takes_command ? ":command" : ":files");
			return;
		} else if (**words == '-' && (*words)[1]) {
			option = find_option(verb->groups, *words, &value);
			option = option && option->value && !value ? option : NULL;
		} else {
			recording = is_plain_recording(*words) ? *words : recording;
			nr_operands++;
		}
	}

	value = *words;
	if (!option && skip_prefix(*words, "--") && strchr(*words, '='))
		option = find_option(verb->groups, *words, &value);
	if (option && option->value)
		complete_value(option->value, option, recording, value);
	else if (**words == '-' || nr_operands >= verb->max_operands)
		complete_option(verb->groups, *words);
	else
		complete_value(nr_operands ? "FILE" : verb->synopsis, NULL, recording, *words);
}
