// SPDX-License-Identifier: GPL-2.0-only
/*
 * The libFuzzer targets: this file, built once for each PARSER. Whatever a parser
 * accepts must make a graph, and must survive being saved and read again.
 */
#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "graph/build.h"
#include "graph/view.h"
#include "import/formats.h"
#include "import/symbol-map.h"
#include "input/patch.h"
#include "render/export/exporters.h"
#include "render/gnuplot/charts.h"
#include "render/text/trace-reports.h"
#include "snapshot/write.h"
#include "util/intern.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static int file_of(const void *data, size_t size)
{
	int fd = memfd_create("input", 0);

	if (fd < 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
		abort();
	return fd;
}

static const char *path_of(int fd)
{
	return internf("/proc/self/fd/%d", fd);
}

static int parse(const char *parser, const void *data, size_t size, struct profile *profile)
{
	struct lines *lines = lines_from_fd(file_of(data, size), "input");
	int err = streq(parser, "symmap") ? read_symmap(lines, profile) :
					    read_format(parser, lines, NULL, profile);

	lines_close(lines);
	return err;
}

static void guess_format(const u8 *data, size_t size)
{
	int fd = file_of(data, size);

	recording_format(path_of(fd));
	close(fd);
}

static void read_patch(const u8 *data, size_t size)
{
	int fd = file_of(data, size);
	struct patch patch;

	patch_read(&patch, path_of(fd));
	patch_free(&patch);
	close(fd);
}

static void check_graph(const struct profile *profile)
{
	struct selection all = {};
	struct graph_view view;
	struct graph graph;

	graph_build(&graph, profile, &all, GRAPH_INLINE);
	graph_view_init(&view, &graph, &all, NULL);
	graph_view_free(&view);
	graph_free(&graph);
}

static void check_trace_view(const struct profile *profile)
{
	u32 (*const views[])(FILE *, const struct trace_view *, u32) = {
		render_flow,   render_hits,    render_times,
		render_errors, render_changes, render_points,
	};
	FILE *out = fopen("/dev/null", "we");
	struct load_options all = {};
	struct focus focus = {};
	struct trace_view view;

	trace_view_init(&view, profile, &all, &focus);
	for (size_t i = 0; i < ARRAY_SIZE(views); i++)
		views[i](out, &view, UINT32_MAX);
	if (profile->trace.structure)
		render_layout(out, &view, UINT32_MAX);
	render_latency(out, &view, UINT32_MAX, IMAGE_SOURCE);
	render_history(out, &view, IMAGE_SOURCE);
	render_chrome(out, &view);
	trace_view_free(&view);
	fclose(out);
}

static void check_round_trip(const struct profile *profile)
{
	struct profile again = {};
	size_t size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	write_snapshot(out, profile, NULL);
	fclose(out);
	if (parse("snapshot", text, size, &again)) {
		fprintf(stderr, "%s\n", last_error());
		abort();
	}
	assert(again.calls == profile->calls && again.chained == profile->chained &&
	       again.dropped == profile->dropped && again.chains.nr == profile->chains.nr);
	profile_free(&again);
	free(text);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const char calls[] = "f <-g\nf.part.0 <-f\n";
	struct profile profile = {};

	if (streq(PARSER, "patch")) {
		read_patch(data, size);
		return 0;
	}
	if (streq(PARSER, "symmap") && parse("ftrace", calls, strlen(calls), &profile))
		abort();
	guess_format(data, size);
	if (!parse(PARSER, data, size, &profile)) {
		check_graph(&profile);
		if (profile.trace.points.nr)
			check_trace_view(&profile);
		if (profile.tracer)
			check_round_trip(&profile);
	}
	profile_free(&profile);
	return 0;
}
