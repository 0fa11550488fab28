// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "graph/build.h"
#include "graph/load.h"
#include "import/formats.h"
#include "import/symbol-map.h"
#include "model/match.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

/* How many bytes pass between two notes of progress. */
#define PROGRESS_ON_TERMINAL (16 << 20)
#define PROGRESS_IN_LOG (256 << 20)

struct selection selection;
struct debug_search debug_search;
static const char *event, *symbol_map;
static bool with_inlined, raw;

/* clang-format off */
const struct option selection_options[] = {
	{ "filter", 0, "PATH,...", parse_list, &selection.paths,
	  "functions whose source path has PATH, or fits net/*" },
	{ "function", 0, "GLOB,...", parse_list, &selection.functions, "functions by name" },
	{ "module", 0, "GLOB,...", parse_list, &selection.modules,
	  "functions of these modules, or of vmlinux" },
	{ "under", 0, "GLOB,...", parse_list, &selection.under, "what these functions lead to" },
	{ "above", 0, "GLOB,...", parse_list, &selection.above, "what leads to these functions" },
	{ "depth", 0, "N", parse_limit, &selection.depth, "at most N calls away from --under or --above" },
	{ "indirect", 0, NULL, parse_flag, &selection.indirect, "calls through pointers and static calls" },
	{ "hide", 0, "GLOB,...", parse_list, &selection.hide, "all but these functions" },
	{ "min-calls", 0, "N", parse_count, &selection.min_calls, "edges with at least N calls" },
	{ "inside", 0, NULL, parse_flag, &selection.inside, "only edges with both ends selected" },
	{ "context", 0, "NAME,...", parse_contexts, &selection.contexts,
	  "calls in task, softirq, hardirq or nmi context" },
	{ "cpus", 0, "LIST", parse_cpus, &selection.cpus, "calls on these CPUs: 0-3,8" },
	{ "time", 0, "A..B", parse_time_range, &selection.time,
	  "calls in this time: 1s..2.5s; needs intervals or a trace" },
	{ "event", 0, "NAME", parse_string, &event, "samples of this event, in a file that has several" },
	{ "inline", 0, NULL, parse_flag, &with_inlined, "show inlined functions between caller and callee" },
	{ "raw", 0, NULL, parse_flag, &raw, "as recorded: no tail-call repair, no folding of clones" },
	{},
};
/* clang-format on */

/* clang-format off */
const struct option debug_options[] = {
	{ "vmlinux", 0, "FILE", parse_string, &debug_search.vmlinux, "the kernel's debug file" },
	{ "debug-dir", 0, "DIR", parse_directory, &debug_search.dirs,
	  "search here, not in the usual places; can be repeated" },
	{},
};
/* clang-format on */

const struct option symmap_options[] = {
	{ "symmap", 0, "FILE", parse_string, &symbol_map,
	  "take source files from these name|path lines" },
	{},
};

/* The one option of a selection that takes effect as the file is read. */
bool chooses_event(const struct option *option)
{
	return streq(option->name, "event");
}

const char *input_path(const struct arguments *arguments)
{
	return arguments->words.nr ? arguments->words.at[0] : DEFAULT_RECORDING;
}

/* Would --filter have to guess, or miss the whole kernel? */
static bool filter_guesses(const struct graph *graph)
{
	vec_for_each(node, &graph->nodes)
		if (!node->resolved && selection.paths.nr &&
		    (streq(node->module, VMLINUX) ||
		     path_guess_matches(&selection.paths, node->name, node->module)))
			return true;
	return false;
}

/* Or that of a module, where the recording is about that. */
static bool has_kernel_source(const struct graph *graph)
{
	u64 known = 0, unknown = 0;

	vec_for_each(node, &graph->nodes) {
		known += node->resolved ? node->calls : 0;
		unknown += !node->resolved && streq(node->module, VMLINUX) ? node->calls : 0;
	}
	return known > unknown;
}

/* Of an input with debug files missing. */
const char *input_shortcoming(const struct input *input)
{
	return internf(
		"some source files are unknown and some tail calls not repaired, because there is %s",
		input->missing);
}

static int report_missing(const struct input *input, u32 flags)
{
	const char *missing = input->missing;
	bool guesses = filter_guesses(&input->graph);

	if (!has_kernel_source(&input->graph) &&
	    (flags & INPUT_NEEDS_SOURCE || with_inlined || selection.indirect))
		return fail("this needs debug information, but there is %s", missing);
	if (guesses && flags & INPUT_EXACT)
		return fail("--filter needs source files, but there is %s", missing);
	if (guesses)
		note("--filter goes by function and module names, because there is %s", missing);
	else
		note("%s", input_shortcoming(input));
	return 0;
}

static void show_progress(const struct lines *lines)
{
	static u64 last;
	u64 before = last;
	const char *text;
	int percent;

	last = lines->bytes;
	if (lines->at_end)
		progress_clear();
	if (last / PROGRESS_ON_TERMINAL <= before / PROGRESS_ON_TERMINAL)
		return;
	percent = stream_percent(lines->stream);
	text = internf("read %s MiB%s", grouped(last >> 20).text,
		       percent < 0 ? "" : internf(", %d%%", percent));
	if (!progress_show("%s", text) && last / PROGRESS_IN_LOG > before / PROGRESS_IN_LOG)
		note("%s", text);
}

/* Intervals can be far larger than the rest, so they stay in memory only if they will be used. */
static int read_for(u32 flags, const char *path, struct profile *profile)
{
	bool uses_intervals = selection.time.to_ns ||
			      flags & (INPUT_NEEDS_INTERVALS | INPUT_KEEPS_INTERVALS);

	return read_profile(path, &(struct read_options){ event, show_progress, !uses_intervals },
			    profile);
}

/* Without its intervals. */
int input_read_profile(const char *path, struct profile *profile)
{
	return read_for(0, path, profile);
}

static int resolve(struct input *input, u32 flags)
{
	struct lines *lines;
	int err;

	if (!symbol_map)
		return debuginfo_resolve(&input->profile, &debug_search, flags & INPUT_ALL_CALLS,
					 &input->missing);
	if (debug_search.vmlinux)
		return usage_error("give either --symmap or --vmlinux");
	lines = lines_open(symbol_map);
	err = lines ? read_symmap(lines, &input->profile) : -1;
	lines_close(lines);
	return err;
}

/* Read and resolve. The caller frees @input, also after a failure. */
int input_read(struct input *input, const char *path, u32 flags)
{
	*input = (struct input){ .path = path };
	if (streq(path, DEFAULT_RECORDING) && access(path, F_OK))
		return fail("there is no " DEFAULT_RECORDING
			    " here; name the recording to read, or make one with: kmag record");
	return read_for(flags, path, &input->profile) ?: resolve(input, flags);
}

static int check_needs(const struct input *input, u32 flags)
{
	const struct profile *profile = &input->profile;

	if (selection.depth && !selection.under.nr && !selection.above.nr &&
	    !(flags & INPUT_NEEDS_CHAINS))
		return usage_error("--depth goes with --under, --above, --tree or --flame");
	if (!profile->interval_ns && (selection.time.to_ns || flags & INPUT_NEEDS_INTERVALS))
		return fail("%s has only totals, and no times; record with --interval 100ms",
			    input->path);
	if (flags & INPUT_NEEDS_CHAINS && !profile->chains.nr)
		return fail("%s has only pairs, and no chains; record with --chains", input->path);
	if (flags & INPUT_NEEDS_CHAINS && selection.time.to_ns)
		return usage_error("chains have no times; leave out --time");
	return 0;
}

/* Build the graph ahead, for a selection that takes all calls and only marks functions. */
void input_prepare(struct input *input)
{
	graph_free(&input->graph);
	graph_build(&input->graph, &input->profile, &(struct selection){}, 0);
	input->is_prepared = true;
}

static void build(struct input *input, u32 style)
{
	if (!input->is_prepared || style || !graph_takes_all(&input->profile, &selection)) {
		graph_free(&input->graph);
		graph_build(&input->graph, &input->profile, &selection, style);
	}
	input->is_prepared = false;
}

/* Make the graph that the options select, in place of any earlier one. */
int input_select(struct input *input, u32 flags)
{
	int err = check_needs(input, flags);

	if (err)
		return err;
	input->why_empty = NULL;
	build(input, (raw ? GRAPH_RAW : 0) |
			     (with_inlined && !(flags & INPUT_NOT_INLINED) ? GRAPH_INLINE : 0));

	if (input->missing && report_missing(input, flags))
		return -1;
	if (select_apply(&input->graph, &selection)) {
		input->why_empty = intern(last_error());
		flags &= ~INPUT_SHOWS_LOSS;
	}
	if (!(flags & INPUT_SHOWS_LOSS))
		vec_for_each(alert, &input->graph.alerts)
			note("%s", *alert);
	if (input->why_empty)
		return flags & INPUT_MAY_BE_EMPTY ? 0 : -1;
	if (flags & INPUT_EXACT && input->profile.event)
		note("the counts are samples of %s", input->profile.event);
	if (flags & INPUT_EXACT)
		vec_for_each(remark, &input->graph.remarks)
			note("%s", *remark);
	return 0;
}

int input_load(struct input *input, const char *path, u32 flags)
{
	return input_read(input, path, flags) ?: input_select(input, flags);
}

void input_free(struct input *input)
{
	graph_free(&input->graph);
	profile_free(&input->profile);
}
