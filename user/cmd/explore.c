// SPDX-License-Identifier: GPL-2.0-only
/* kmag explore: serves the explorer's page, and parses the requests that it sends. */
#include <ctype.h>

#include "cli/load-options.h"
#include "cli/output-options.h"
#include "cli/verb.h"
#include "explore/api.h"
#include "explore/server.h"
#include "explore/token.h"
#include "util/intern.h"
#include "util/log.h"

#define DEFAULT_TIMEOUT_NS (30 * NSEC_PER_SEC)

struct explore_options {
	struct server server;
	const char *token_file;
	const char *base;
	string_list source_trees;
	struct api_request start; /* how to read the recording, and what the page shows first */
};

/* clang-format off */
static const struct option server_options[] = {
	{ "port", 0, "N", OPT_RANGE(struct explore_options, server.port, 0, UINT16_MAX),
	  "listen on this port of " SERVER_ADDRESS " (any free port)" },
	{ "token-file", 0, "FILE", OPT_STRING(struct explore_options, token_file),
	  "keep the URL's secret token in FILE; with --port, bookmarks stay valid" },
	{ "timeout", 0, "TIME", OPT_DURATION(struct explore_options, server.timeout_ns),
	  "cancel a request that takes longer than this (30s)" },
	{},
};

static const struct option base_options[] = {
	{ "base", 0, "BEFORE", OPT_STRING(struct explore_options, base),
	  "show what has changed since the recording BEFORE" },
	{},
};

static const struct option request_options[] = {
	{ "by", 0, "WHAT", OPT_STRING(struct api_request, grouping) },
	{ "limit", 0, "N", OPT_LIMIT(struct api_request, table.limit) },
	{ "at", 0, "FUNCTION", OPT_STRING(struct api_request, function) },
	{ "object", 0, "N", OPT_STRING(struct api_request, trace.focus.object) },
	{ "in", 0, "PATH", OPT_STRING(struct api_request, file) },
	{},
};
/* clang-format on */

/* The parameters that a request may have. None may name a file to read or to write. */
static const struct option_group request_groups[] = {
	{ "", request_options },
	{ "", selection_options, offsetof(struct api_request, load) },
	{ "", graph_options, offsetof(struct api_request, draw) },
	{ "", histogram_options, offsetof(struct api_request, draw) },
	{ "", flame_options, offsetof(struct api_request, draw.flame) },
	{ "", trace_report_options, offsetof(struct api_request, trace) },
	{ "", row_options, offsetof(struct api_request, table.rows) },
	{ "", normalize_options, offsetof(struct api_request, normalize) },
	{},
};

/* Runs in a worker process, which exits afterwards, so nothing is freed. */
static int answer_request(void *explorer, const char *name, char **argv, FILE *out)
{
	const struct api_endpoint *endpoint = api_find_endpoint(name);
	struct api_request request = { .grouping = "function", .function = "" };
	struct arguments arguments = {};

	if (!endpoint || parse_options(argv, request_groups, &request, &arguments))
		return -1;
	if (request.load.event)
		return fail("the file has been read; give --event to kmag explore");
	return api_answer(explorer, endpoint, &request, out);
}

static bool is_for_reading(const struct option *option)
{
	return option_is_in(option, debug_options) || option_is_in(option, symmap_file_options) ||
	       option_is_event(option);
}

/* The page gets these options in its first URL, and sends its own with each request. */
static bool is_for_page(const struct option *option)
{
	return !option_is_in(option, server_options) && !option_is_in(option, base_options) &&
	       !option_is_in(option, source_options) && !is_for_reading(option);
}

static void print_address(const struct server *server, const struct arguments *arguments)
{
	char separator = '?';

	printf("http://" SERVER_ADDRESS ":%u/%s/", server->port, server->token);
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

/* Tells the page which options it can offer, and which a command needs to read the recording. */
static void describe_options(struct explorer *explorer, const struct arguments *arguments)
{
	for (const struct option *option = selection_options; option->name; option++)
		if (!option_is_event(option))
			vec_push(&explorer->options, { option->name, option->value, option->help });
	forward_options(&explorer->read_words, arguments, is_for_reading);
	/* Interning cleans the text for JSON. */
	vec_for_each(word, &explorer->read_words)
		*word = intern(*word);
}

static int run_explore(void *parsed, const struct arguments *arguments)
{
	const struct explore_options *options = parsed;
	const struct image layout = { TOOL_DOT, IMAGE_SVG, .is_page = true };
	__cleanup(explorer_free) struct explorer explorer = {};
	struct server server = options->server;
	int err = server_check() ?: image_check_tool(&layout);

	if (!err)
		err = explorer_load(&explorer, recording_operand(arguments, 0), options->base,
				    &options->start, &options->source_trees);
	if (err)
		return err;
	describe_options(&explorer, arguments);

	server.answer = answer_request;
	server.context = &explorer;
	server.token = options->token_file ? token_kept(options->token_file) : token_new();
	if (!server.token || server_listen(&server))
		return -1;
	note("open this address in a browser; Ctrl-C ends the server");
	print_address(&server, arguments);
	return server_run(&server);
}

static const struct option_group groups[] = {
	{ "Server", server_options },
	{ "Source", source_options, offsetof(struct explore_options, source_trees) },
	{ "Comparison", base_options },
	{ "", normalize_options, offsetof(struct explore_options, start.normalize) },
	{ "Call graph", graph_options, offsetof(struct explore_options, start.draw) },
	LOAD_GROUPS(struct explore_options, start.load),
	{},
};

const struct verb explore_verb = {
	.name = "explore",
	.synopsis = "[FILE]",
	.summary = "Serve a local web page on which to explore a recording",
	.groups = groups,
	VERB_OPTIONS(struct explore_options, .server.timeout_ns = DEFAULT_TIMEOUT_NS),
	.max_operands = 1,
	.run = run_explore,
};
