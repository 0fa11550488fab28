// SPDX-License-Identifier: GPL-2.0-only
/* Reads a recording, resolves it against debug files, and builds the graph of a selection. */
#include <unistd.h>

#include "graph/build.h"
#include "graph/empty-view.h"
#include "graph/load.h"
#include "import/formats.h"
#include "import/symbol-map.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

/* The bytes read between two reports of progress. */
#define PROGRESS_ON_TERMINAL (16 << 20)
#define PROGRESS_IN_LOG (256 << 20)

static void show_progress(const struct lines *lines, size_t just_read)
{
	u64 now = lines->bytes, before = now - just_read;
	const char *text;
	int percent;

	if (lines->at_end)
		progress_clear();
	if (now / PROGRESS_ON_TERMINAL == before / PROGRESS_ON_TERMINAL)
		return;
	percent = stream_percent(lines->stream);
	text = internf("read %s MiB%s", grouped(now >> 20).text,
		       percent < 0 ? "" : internf(", %d%%", percent));
	if (!progress_show("%s", text) && now / PROGRESS_IN_LOG > before / PROGRESS_IN_LOG)
		note("%s", text);
}

/* Intervals and calls in order can be far larger than the totals, so they are kept only if used. */
static int read_file(const char *path, const struct load_options *options, u32 flags,
		     struct profile *profile)
{
	/* Only the single calls say on which CPU a time was spent. */
	bool divides_time = chosen_metric(options) == &metric_time &&
			    (flags & LOAD_BY_CPU || !cpu_set_is_empty(&options->selection.cpus));
	struct read_options how = {
		.event = options->event,
		.progress = show_progress,
		.intervals = { .only_sums = !(flags & (LOAD_NEEDS_INTERVALS | LOAD_KEEP_INTERVALS)),
			       .window = options->selection.time },
		.keeps_calls = flags & LOAD_KEEP_CALLS || divides_time,
		.keeps_tasks = flags & (LOAD_KEEP_TASKS | LOAD_NEEDS_TASKS) ||
			       options->selection.tasks.nr,
	};

	return read_profile(path, &how, profile);
}

/* Reads @path without its intervals. The caller frees @profile, also after a failure. */
int read_unresolved(const char *path, struct profile *profile)
{
	return read_file(path, &(struct load_options){}, LOAD_KEEP_TASKS, profile);
}

static int resolve(struct loaded_recording *recording, const struct load_options *options,
		   u32 flags)
{
	struct lines *lines;
	int err;

	if (!options->symmap)
		return debuginfo_resolve(&recording->profile, &options->debug,
					 flags & LOAD_ALL_SITES, &recording->missing_debug);
	if (options->debug.vmlinux)
		return usage_error("give either --symmap or --vmlinux");
	lines = lines_open(options->symmap);
	err = lines ? read_symmap(lines, &recording->profile) : -1;
	lines_close(lines);
	return err;
}

/*
 * Reads and resolves @path. Unless @flags keep the intervals, a later selection must have the
 * --time of @options. The caller frees @recording, also after a failure.
 */
int recording_read(struct loaded_recording *recording, const char *path,
		   const struct load_options *options, u32 flags)
{
	*recording = (struct loaded_recording){ .path = path };
	if (streq(path, DEFAULT_RECORDING) && access(path, F_OK))
		return fail("there is no " DEFAULT_RECORDING
			    " here; name the recording to read, or make one with: kmag record");
	if (read_file(path, options, flags, &recording->profile))
		return -1;
	return resolve(recording, options, flags);
}

/* Have the functions that were resolved, or only those @with_dwarf, more calls than the rest of vmlinux? */
static bool has_kernel_source(const struct graph *graph, bool with_dwarf)
{
	u64 known = 0, unknown = 0;

	vec_for_each(node, &graph->nodes) {
		if (node->resolved && !(with_dwarf && node->from_code))
			known += node->calls;
		else if (streq(node->module, VMLINUX))
			unknown += node->calls;
	}
	return known > unknown;
}

static bool has_unresolved_kernel(const struct graph *graph)
{
	vec_for_each(node, &graph->nodes)
		if (!node->resolved && node->calls && streq(node->module, VMLINUX))
			return true;
	return false;
}

/* Fails if the output cannot do without the missing debug files; otherwise logs their effect. */
static int check_missing_debug(const struct loaded_recording *recording,
			       const struct load_options *options, u32 flags)
{
	const struct graph *graph = &recording->graph;
	const char *missing = recording->missing_debug;
	bool needs_dwarf = flags & LOAD_NEEDS_LINES || options->show_inlined;

	if ((needs_dwarf || flags & LOAD_NEEDS_SOURCE || options->selection.indirect) &&
	    !has_kernel_source(graph, needs_dwarf))
		return fail("this needs debug information, but there is %s", missing);
	if (options->selection.paths.nr && has_unresolved_kernel(graph))
		return fail("--filter needs source files, but there is %s", missing);
	if (recording->view.caption.unrepaired)
		note("tail calls are not repaired, because there is %s", missing);
	else
		note("%s are unknown, because there is %s", profile_lacks(&recording->profile),
		     missing);
	return 0;
}

static int check_needs(const struct loaded_recording *recording, const struct selection *selection,
		       u32 flags)
{
	const struct profile *profile = &recording->profile;
	bool needs_tasks = selection->tasks.nr || flags & LOAD_NEEDS_TASKS;

	if (selection->depth && !selection_narrows_paths(selection) && !(flags & LOAD_NEEDS_CHAINS))
		return usage_error("--depth goes with --under, --above, --tree or --flame");
	if (!profile->interval_ns && selection->time.to_ns && profile->trace.points.nr)
		return fail(
			"a trace's counts have no times; --time works with its calls in order, as in --flow, --times or --latency");
	if (!profile->interval_ns && (selection->time.to_ns || flags & LOAD_NEEDS_INTERVALS))
		return fail("%s has only totals, and no times; record with --interval 100ms",
			    recording->path);
	if (flags & LOAD_NEEDS_CHAINS && !profile->chains.nr)
		return fail("%s has only pairs, and no chains; record with --chains",
			    recording->path);
	if (needs_tasks && !profile->names_tasks)
		return fail("%s does not say which task made a call; record with --tasks",
			    recording->path);
	if (needs_tasks && selection->time.to_ns)
		return usage_error("intervals have no tasks; leave out --time");
	if (selection->tasks.nr && flags & LOAD_NEEDS_INTERVALS)
		return usage_error("intervals have no tasks; leave out --task");
	if (flags & LOAD_NEEDS_CHAINS && selection->time.to_ns)
		return usage_error("chains have no times; leave out --time");
	return 0;
}

static void note_unknown_cpu(struct chain_value item, void *found)
{
	*(bool *)found |= item.cpu == UNKNOWN_CPU;
}

static bool lacks_cpus(const struct profile *profile, const struct metric *metric)
{
	bool found = false;

	metric->for_each_value(profile, note_unknown_cpu, &found);
	return found;
}

static int check_weight(const struct loaded_recording *recording,
			const struct load_options *options, u32 flags)
{
	const struct metric *metric = chosen_metric(options);

	if (!metric)
		return 0;
	if (!(flags & LOAD_SHOWS_ACCOUNT) && !profile_has_metric(&recording->profile, metric))
		return fail("nothing in %s has %s; %s", recording->path, metric->a_value,
			    metric->how_to_record);
	if (options->selection.time.to_ns)
		return usage_error("intervals have only calls; leave out --time or --weight");
	if (!cpu_set_is_empty(&options->selection.cpus) && lacks_cpus(&recording->profile, metric))
		return fail(
			"%s does not say how its %s is divided among CPUs; leave out --cpus or --weight",
			recording->path, metric->name);
	return 0;
}

/* Makes a view for @selection, and a new graph unless the present one has the same calls. */
static void make_view(struct loaded_recording *recording, const struct selection *selection,
		      const struct metric *metric, u32 style)
{
	bool takes_all = !style && !metric && graph_takes_all(&recording->profile, selection);

	if (!takes_all || !recording->has_all_calls) {
		graph_free(&recording->graph);
		graph_build(&recording->graph, &recording->profile, selection,
			    style | (metric ? GRAPH_WEIGHABLE : 0));
		recording->has_all_calls = takes_all;
	}
	graph_view_free(&recording->view);
	graph_view_init(&recording->view, &recording->graph, selection, metric);
}

static void add_remark(struct graph_view *view, const char *remark)
{
	if (remark)
		vec_push(&view->caption.remarks, remark);
}

/* Counts the functions that an output by source path may misjudge. Returns NULL if there are none. */
static const char *unplaced_remark(const struct graph *graph)
{
	u32 nr = 0, nr_in_dir = 0, nr_nowhere = 0;

	vec_for_each(node, &graph->nodes) {
		if (!node_has_edges(node) || !node->module)
			continue;
		nr++;
		if (node->resolved && !node->from_code)
			continue;
		nr_in_dir += node->defined.file && !is_source_file(node->defined.file);
		nr_nowhere += !node->defined.file && !streq(node->module, "kmag");
	}
	if (!nr_in_dir && !nr_nowhere)
		return NULL;
	return internf(
		"without debug files, %s of %s functions have no source path, and %s only a directory",
		grouped(nr_nowhere).text, grouped(nr).text, grouped(nr_in_dir).text);
}

/* Says in the caption what @options do to the numbers. */
static void add_remarks(struct graph_view *view, const struct load_options *options, u32 flags)
{
	if ((options->raw || options->symmap) && !view->caption.unrepaired)
		add_remark(view,
			   internf("tail calls are not repaired (%s), so some callers are wrong",
				   options->raw ? "--raw" : "--symmap"));
	if (options->selection.paths.nr || flags & LOAD_NEEDS_SOURCE)
		add_remark(view, unplaced_remark(view->graph));
	add_remark(view, selection_time_remark(&options->selection, view->graph->profile));
	add_remark(view, uncounted_remark(view));
}

/* A view of times leaves out the functions that have none. Is that why it is empty? */
static bool has_only_calls(const struct loaded_recording *recording)
{
	__cleanup(graph_view_free) struct graph_view by_calls = {};

	if (!graph_view_is_timed(&recording->view))
		return false;
	graph_view_init(&by_calls, &recording->graph, recording->view.selection, NULL);
	return !by_calls.is_empty;
}

/* Builds the graph of all calls ahead, so that a later selection may need only a view of it. */
void recording_prebuild(struct loaded_recording *recording)
{
	make_view(recording, &select_all, NULL, 0);
}

/*
 * Makes the view that @options select, in place of any earlier one. @options must outlive it.
 * Returns ERR_EMPTY if nothing is selected; the view is then valid too.
 */
int recording_select(struct loaded_recording *recording, const struct load_options *options,
		     u32 flags)
{
	int err = check_needs(recording, &options->selection, flags);

	err = err ?: check_weight(recording, options, flags);
	if (err)
		return err;

	make_view(recording, &options->selection, chosen_metric(options),
		  (options->raw ? GRAPH_RAW : 0) |
			  (options->show_inlined && !(flags & LOAD_NO_INLINED) ? GRAPH_INLINE : 0));
	add_remarks(&recording->view, options, flags);

	if (recording->missing_debug && check_missing_debug(recording, options, flags))
		return -1;
	if (!(flags & LOAD_SHOWS_LOSS) || recording->view.is_empty)
		vec_for_each(alert, &recording->view.caption.alerts)
			note("%s", *alert);
	if (flags & LOAD_SHOWS_ACCOUNT && !recording->view.caption.selection)
		return 0;
	if (recording->view.is_empty && !has_only_calls(recording))
		return explain_empty_view(&recording->view);
	if (!graph_view_has_weight(&recording->view)) {
		set_error("nothing that is selected has %s; select more",
			  recording->view.weights.metric->a_value);
		recording->view.is_empty = true;
		return ERR_EMPTY;
	}
	if (flags & LOAD_EXACT && recording->profile.event)
		note("the counts are %s", profile_counts_text(&recording->profile));
	if (flags & LOAD_EXACT)
		vec_for_each(remark, &recording->view.caption.remarks)
			if (*remark != recording->view.caption.unrepaired) /* noted above */
				note("%s", *remark);
	return 0;
}

/* Reads, resolves and selects. The caller frees @recording, also after a failure. */
int recording_load(struct loaded_recording *recording, const char *path,
		   const struct load_options *options, u32 flags)
{
	int err = recording_read(recording, path, options, flags);

	return err ?: recording_select(recording, options, flags);
}

void recording_free(struct loaded_recording *recording)
{
	graph_view_free(&recording->view);
	graph_free(&recording->graph);
	profile_free(&recording->profile);
}
