// SPDX-License-Identifier: GPL-2.0-only
/* The options that shape tables, the reports on a trace, and pictures. */
#include "cli/output-options.h"
#include "render/draw.h"
#include "render/text/print-trace.h"

/* clang-format off */
const struct option output_options[] = {
	{ "output", 'o', "FILE", { parse_string },
	  "write to FILE (standard output)" },
	{},
};

const struct option table_options[] = {
	{ "format", 0, "FORMAT", OPT_CHOICE(struct table_options, format, table_formats),
	  "print as table, tsv or json (table)" },
	{ "limit", 0, "N|all", OPT_LIMIT(struct table_options, limit),
	  "print only the first N rows" },
	{},
};

const struct option row_options[] = {
	{ "sort", 0, "[-]COLUMN", OPT_STRING(struct row_choice, sort),
	  "sort the rows by this column; with a leading -, the largest first" },
	{ "grep", 0, "TEXT", OPT_STRING(struct row_choice, grep),
	  "only rows with TEXT in a name, a path or other text, in any case" },
	{},
};

const struct option trace_report_options[] = {
	{ "flow", 0, NULL, OPT_FLAG(struct trace_report_options, reports[REPORT_FLOW]),
	  "list each call, or each hit of a traced line, in order, with its values" },
	{ "times", 0, NULL, OPT_FLAG(struct trace_report_options, reports[REPORT_TIMES]),
	  "show where the time went; for a trace, each function's times in a histogram" },
	{ "errors", 0, NULL, OPT_FLAG(struct trace_report_options, reports[REPORT_ERRORS]),
	  "show where each error arose, and how far it got" },
	{ "drops", 0, NULL, OPT_FLAG(struct trace_report_options, reports[REPORT_DROPS]),
	  "show the dropped packets, with the reason and the place of each" },
	{ "changes", 0, NULL, OPT_FLAG(struct trace_report_options, reports[REPORT_CHANGES]),
	  "show which function changed which member of the traced struct" },
	{ "layout", 0, NULL, OPT_FLAG(struct trace_report_options, reports[REPORT_LAYOUT]),
	  "show the traced struct's offsets, holes and cache lines" },
	{ "points", 0, NULL, OPT_FLAG(struct trace_report_options, reports[REPORT_POINTS]),
	  "list the hooked functions or lines, and why any could not be hooked" },
	{},
};

const struct option focus_options[] = {
	{ "members", 0, "NAME,...", OPT_LIST(struct focus, members),
	  "only these members of the traced struct, such as a,b.c" },
	{ "object", 0, "N|SYMBOL", OPT_STRING(struct focus, object),
	  "only calls and changes that involve the pointer shown as #N or &SYMBOL" },
	{ "slower", 0, "TIME", OPT_DURATION(struct focus, slower_ns),
	  "only the outermost calls that took this long, and the calls beneath them" },
	{ "helpers", 0, NULL, OPT_FLAG(struct focus, shows_helpers),
	  "in a trace of the whole kernel, also list the calls of locks and allocators" },
	{},
};

const struct option graph_options[] = {
	{ "nodes", 0, "N|all", OPT_LIMIT(struct draw_options, nodes),
	  "how many functions the graph shows (80)" },
	{ "cluster", 0, "file|dir|module",
	  OPT_CHOICE(struct draw_options, clustering, clusterings),
	  "draw a frame around the functions of each file, directory or module" },
	{ "callers", 0, "GLOB,...", OPT_LIST(struct draw_options, callers),
	  "add the callers of these functions to the graph" },
	{ "callees", 0, "GLOB,...", OPT_LIST(struct draw_options, callees),
	  "add the callees of these functions to the graph" },
	{ "overview", 0, "DIR", OPT_STRING(struct draw_options, overview),
	  "draw the directories and files in DIR, not functions; / is the whole tree" },
	{ "plain-neighbours", 0, NULL, OPT_FLAG(struct draw_options, plain_neighbours) },
	{},
};

const struct option histogram_options[] = {
	{ "bars", 0, "N", OPT_LIMIT(struct draw_options, bars),
	  "how many functions a histogram shows (30; for --latency, 10)" },
	{},
};

const struct option flame_options[] = {
	{ "zoom", 0, "NAME[#N]", OPT_STRING(struct flame_options, zoom),
	  "zoom to the widest frame of this function, or to its Nth widest" },
	{ "highlight", 0, "TEXT", OPT_STRING(struct flame_options, highlight),
	  "highlight the frames with TEXT in their name, in any case" },
	{},
};
/* clang-format on */
