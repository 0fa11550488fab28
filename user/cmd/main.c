// SPDX-License-Identifier: GPL-2.0-only
/* kmag's entry point: finds the verb, runs it or prints its help, and sets the exit status. */
#include <kmag/version.h>

#include "cli/complete.h"
#include "cli/verb.h"
#include "graph/load.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/suggest.h"
#include "util/text.h"

#define EXIT_USAGE 2

static const struct verb *const verbs[] = {
	&record_verb, &trace_verb,   &top_verb,	     &doctor_verb,    &plot_verb,
	&report_verb, &explore_verb, &annotate_verb, &coverage_verb,  &symmap_verb,
	&diff_verb,   &merge_verb,   &export_verb,   &visualize_verb, &generate_symbol_map_verb
};

static void print_verbs(FILE *out)
{
	fputs("Usage: kmag VERB [OPTION...] [FILE]\n\nShow what the Linux kernel really ran.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++)
		fprintf(out, "  %-19s  %s\n", verbs[i]->name, verbs[i]->summary);
	fputs("\nFILE is " DEFAULT_RECORDING " by default; - is standard input.\n"
	      "See also: kmag VERB --help, kmag --version, man kmag\n",
	      out);
}

static int print_help(const struct verb *verb)
{
	printf("Usage: kmag %s [OPTION...]%s%s\n\n%s.\n", verb->name, *verb->synopsis ? " " : "",
	       verb->synopsis, verb->summary);
	print_options(stdout, verb->groups);
	return 0;
}

static const struct verb *find_verb(const char *name)
{
	__autofree string_list names = {};

	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++)
		if (streq(verbs[i]->name, name))
			return verbs[i];

	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++)
		vec_push(&names, verbs[i]->name);
	note("unknown verb '%s'; the nearest are: %s (see: kmag --help)", intern(name),
	     near_matches(name, &names));
	return NULL;
}

static int parse_and_run(const struct verb *verb, char **argv, void *options,
			 struct arguments *arguments)
{
	if (parse_options(argv, verb->groups, options, arguments))
		return ERR_USAGE;
	if (arguments->help)
		return print_help(verb);
	while (!verb->takes_command && arguments->command && *arguments->command)
		vec_push(&arguments->operands, *arguments->command++);
	if (arguments->operands.nr > verb->max_operands)
		return usage_error("unexpected '%s'%s",
				   intern(arguments->operands.at[verb->max_operands]),
				   verb->takes_command ? "; a command goes after --" : "");
	return verb->run(options, arguments);
}

static int run_verb(const struct verb *verb, char **argv)
{
	struct arguments arguments = {};
	__autofree void *options = xcalloc(1, verb->options_size);
	int status;

	memcpy(options, verb->defaults, verb->options_size);
	status = parse_and_run(verb, argv, options, &arguments);
	free_options(verb->groups, options, &arguments);
	if (!status && (fflush(stdout) || ferror(stdout)))
		status = fail("cannot write the output: %m");
	if (status == ERR_USAGE) {
		note("%s (see: kmag %s --help)", last_error(), verb->name);
		return EXIT_USAGE;
	}
	if (status < 0) {
		note("%s", last_error());
		return EXIT_FAILURE;
	}
	return status;
}

/* @verb is NULL unless the program's name implies one, as kmag-plot does. */
static int complete(const struct verb *verb, char **words)
{
	for (size_t i = 0; !verb && *words && i < ARRAY_SIZE(verbs); i++) {
		if (!words[1]) {
			complete_word(*words, verbs[i]->name);
		} else if (streq(*words, verbs[i]->name)) {
			verb = verbs[i];
			words++;
		}
	}
	if (verb && *words)
		complete_arguments(verb, words);
	return 0;
}

int main(int argc, char **argv)
{
	const struct verb *verb = argc && streq(path_base(argv[0]), "kmag-plot") ? &plot_verb :
										   NULL;

	if (argc > 1 && streq(argv[1], "--complete"))
		return complete(verb, argv + 2);
	if (argc > 1 && streq(argv[1], "--version"))
		return puts("kmag " KMAG_VERSION) < 0;
	if (verb)
		return run_verb(verb, argv + 1);
	if (argc < 2) {
		print_verbs(stderr);
		return EXIT_USAGE;
	}
	if (streq(argv[1], "--help") || streq(argv[1], "-h") ||
	    (streq(argv[1], "help") && argc == 2)) {
		print_verbs(stdout);
		return 0;
	}

	verb = find_verb(argv[streq(argv[1], "help") ? 2 : 1]);
	if (!verb)
		return EXIT_USAGE;
	return streq(argv[1], "help") ? print_help(verb) : run_verb(verb, argv + 2);
}
