/* SPDX-License-Identifier: GPL-2.0-only */
/* The explorer's API: the endpoints that its page can request, and their answers. */
#ifndef KMAG_EXPLORE_API_H
#define KMAG_EXPLORE_API_H

#include "render/draw.h"
#include "render/text/print-trace.h"

/* An option of the selection, described for the page's form. */
struct api_option {
	const char *name;
	const char *value; /* the value's name; NULL for a flag */
	const char *help;
};

/* What the server has loaded. Each worker answers from its own copy. */
struct explorer {
	struct comparison comparison;
	string_list source_trees;
	bool lacks_debug_file;

	/* The caller of explorer_load() fills these. */
	VEC(struct api_option) options;
	string_list read_words; /* options that a command needs to read the recording alike */
};

/* The parameters of one request. None of them names a file to read or to write. */
struct api_request {
	struct load_options load; /* only the members that are used while selecting */
	struct draw_options draw;
	struct table_options table; /* for a table to download */
	struct trace_report_options trace;
	bool normalize;
	const char *grouping; /* of a table */
	const char *function; /* whose details or source are wanted */
	const char *file; /* tells apart functions of one name; may be NULL */
};

struct api_endpoint;

int explorer_load(struct explorer *explorer, const char *path, const char *base,
		  const struct api_request *start, const string_list *source_trees);
void explorer_free(struct explorer *explorer);

const struct api_endpoint *api_find_endpoint(const char *name);
int api_answer(struct explorer *explorer, const struct api_endpoint *endpoint,
	       const struct api_request *request, FILE *out);

#endif
