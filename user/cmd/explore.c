// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "cli/source-options.h"
#include "explore/api.h"
#include "explore/server.h"
#include "explore/confined-source.h"
#include "explore/token.h"
#include "render/draw.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define DEFAULT_TIMEOUT_NS (30 * NSEC_PER_SEC)

static struct exploration exploration;
static struct server server = { .timeout_ns = DEFAULT_TIMEOUT_NS };
static const char *base, *token_file;

static int parse_port(const char *text, void *result)
{
	return parse_within(text, result, 0, UINT16_MAX);
}

/* clang-format off */
static const struct option options[] = {
	{ "port", 0, "N", parse_port, &server.port, "listen on this port of " SERVER_ADDRESS " (any that is free)" },
	{ "token-file", 0, "FILE", parse_string, &token_file,
	  "keep the token here; with --port, bookmarks stay good" },
	{ "timeout", 0, "TIME", parse_duration, &server.timeout_ns,
	  "cancel an answer that takes longer (30s)" },
	{},
};

static const struct option comparison_options[] = {
	{ "base", 0, "BEFORE", parse_string, &base, "show what has changed since this recording" },
	{},
};
/* clang-format on */

static bool is_for_reading(const struct option *option)
{
	return option_is_in(option, debug_options) || option_is_in(option, symmap_options) ||
	       chooses_event(option);
}

/* Those options are only where the page starts. From then on it sends its own. */
static bool is_for_page(const struct option *option)
{
	return !option_is_in(option, options) && !option_is_in(option, comparison_options) &&
	       !option_is_in(option, source_options) && !is_for_reading(option);
}

static void print_address(const struct arguments *arguments)
{
	char separator = '?';

	printf("http://" SERVER_ADDRESS ":%u/%s/", server.port, server.token);
	vec_for_each(given, &arguments->given) {
		if (!is_for_page(given->option))
			continue;
		printf("%c%s%s", separator, given->option->name, given->value ? "=" : "");
		for (const char *at = given->value; at && *at; at++)
			printf(isalnum((u8)*at) || strchr("_-./,", *at) ? "%c" : "%%%02X", (u8)*at);
		separator = '&';
	}
	putchar('\n');
	fflush(stdout);
}

static const struct arguments *command_line;

/* In a worker. */
static int answer(const char *question, char **argv, FILE *out)
{
	vec_for_each(given, &command_line->given)
		if (given->option->parse == parse_flag)
			*(bool *)given->option->result = false;
	selection = (struct selection){};
	forget_drawing_options();
	return answer_question(&exploration, question, argv, out);
}

/* The terminal has been told once. The page is told with every answer. */
static void move_note(struct input *input)
{
	if (input->missing)
		vec_push(&exploration.notes, input_shortcoming(input));
	input->missing = NULL;
}

static int load(const char *path)
{
	struct comparison *comparison = &exploration.comparison;
	int err =
		comparison_read(comparison, path, base, INPUT_ALL_CALLS | INPUT_KEEPS_INTERVALS) ?:
			comparison_select(comparison, 0);

	if (err)
		return err;
	comparison_prepare(comparison);
	move_note(&comparison->base);
	move_note(&comparison->input);
	if (guess_source_trees(&comparison->input.profile))
		keep_kernel_trees(&source_trees);
	return 0;
}

static int serve(const struct arguments *arguments)
{
	server.answer = answer;
	server.token = token_file ? token_kept(token_file) : token_new();
	if (!server.token || server_listen(&server))
		return -1;
	command_line = arguments;
	forward_options(&exploration.words, arguments, is_for_reading);
	vec_for_each(word, &exploration.words)
		*word = intern(*word);
	note("open this address in a browser; Ctrl-C ends the server");
	print_address(arguments);
	return server_run(&server);
}

static int explore(const struct arguments *arguments)
{
	const struct image layout = { TOOL_DOT, IMAGE_SVG, .is_page = true };
	int err = server_check()		      ?:
			  image_check_tool(&layout)   ?:
			  load(input_path(arguments)) ?:
							serve(arguments);

	comparison_free(&exploration.comparison);
	return err;
}

const struct verb explore_verb = {
	.name = "explore",
	.synopsis = "[FILE]",
	.summary = "Serve a page on which to explore a recording",
	.options = (const struct option_group[]){ { "Server", options },
						  { "Source", source_options },
						  { "Comparison", comparison_options },
						  { "", base_options },
						  { "Call graph", graph_options },
						  INPUT_OPTIONS,
						  {} },
	.max_words = 1,
	.run = explore,
};
