// SPDX-License-Identifier: GPL-2.0-only
#include "cli/source-options.h"
#include "debuginfo/source-text.h"
#include "graph/explain.h"
#include "render/render.h"
#include "util/log.h"

static int print_listings(const struct graph *graph, const string_list *globs)
{
	listing_list listings = list_calls(graph, globs);
	bool noted = false;

	if (!listings.nr)
		return explain_no_function(graph, globs);
	guess_source_trees(graph->profile);
	render_heading(stdout, graph);
	puts("# never: did not run.  ?: may have run, but is not counted here.");
	vec_for_each(listing, &listings) {
		string_list source = {};

		if (listing->defined.file &&
		    read_function_source(&source_trees, listing->name, listing->defined, &source) &&
		    !noted) {
			note("listing file and line only: %s; give the kernel's tree with --source DIR",
			     last_error());
			noted = true;
		}
		render_listing(stdout, graph->profile, listing, &source);
		vec_free(&source);
	}
	listings_free(&listings);
	return 0;
}

static int annotate(const struct arguments *arguments)
{
	u32 flags = INPUT_ALL_CALLS | INPUT_NEEDS_SOURCE | INPUT_SHOWS_LOSS | INPUT_NOT_INLINED;
	string_list globs = {};
	struct input input;
	int err;

	if (!arguments->words.nr || parse_list(arguments->words.at[0], &globs))
		return usage_error("name the function to annotate");
	err = input_load(&input, arguments->words.nr > 1 ? arguments->words.at[1] : DEFAULT_RECORDING, flags) ?:
		      print_listings(&input.graph, &globs);
	input_free(&input);
	vec_free(&globs);
	return err;
}

const struct verb annotate_verb = {
	.name = "annotate",
	.synopsis = "FUNCTION [FILE]",
	.summary = "Print a function's source, with each call's count and targets",
	.options = (const struct option_group[]){ { "Source", source_options }, INPUT_OPTIONS, {} },
	.max_words = 2,
	.run = annotate,
};
