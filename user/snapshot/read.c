// SPDX-License-Identifier: GPL-2.0-only
/* Dispatches a snapshot's lines by keyword, and reads the header, the edges and the totals. */
#include <ctype.h>

#include "model/intervals.h"
#include "model/loss.h"
#include "model/trace-chains.h"
#include "snapshot/cross-check.h"
#include "snapshot/limits.h"
#include "snapshot/read-chains.h"
#include "snapshot/read-fields.h"
#include "snapshot/read-flight.h"
#include "snapshot/read-intervals.h"
#include "snapshot/read-times.h"
#include "snapshot/read-trace.h"
#include "snapshot/read.h"
#include "snapshot/snapshot-text.h"
#include "snapshot/totals.h"
#include "util/intern.h"
#include "util/text.h"

struct snapshot_reader {
	struct profile *profile;
	struct series_reader series;
	struct chain_reader chains;
	struct last_edge last_edge;
	bool totals_only;
	u64 nr_rows;
	u32 nr_kernels;
	bool states_chained; /* the "# end" line states the sum of the chains */
	bool ended;
};

struct snapshot_keyword {
	const char *name;
	int (*read)(struct snapshot_reader *reader, char *line);
	int (*read_tree)(struct chain_reader *reader, char *line); /* in place of @read */
};

static int take_calls(char **line, u64 so_far, u64 *calls)
{
	return take_number(line, "a number of calls", MAX_CALLS - so_far, calls);
}

static int read_edge(struct snapshot_reader *reader, char *line)
{
	struct profile *profile = reader->profile;
	struct edge edge;

	if (take_calls(&line, profile->calls, &edge.calls) ||
	    parse_edge(line, profile, &reader->last_edge, &edge))
		return -1;
	profile_add_edge(profile, edge);
	reader->nr_rows++;
	return 0;
}

static int read_dropped(struct snapshot_reader *reader, char *line)
{
	u64 cpu, calls;

	if (take_number(&line, "a CPU's number", KMAG_CPUS_MAX - 1, &cpu) ||
	    take_calls(&line, reader->profile->dropped, &calls))
		return -1;
	profile_add_drop(reader->profile, (struct drop){ cpu, calls });
	return take_end(&line);
}

static int read_function(struct snapshot_reader *reader, char *line)
{
	struct profile *profile = reader->profile;
	struct function *function;
	u32 id;

	if (take_function(&line, profile, &id))
		return -1;
	function = &profile->functions.at[id];
	function->traits = FUNCTION_RESOLVED | FUNCTION_RETURNS;
	if (take_position(&line, &function->defined))
		return -1;
	while (*line) {
		const char *trait = next_field(&line);

		if (streq(trait, "hookable"))
			function->traits |= FUNCTION_HOOKABLE;
		else if (streq(trait, "no-return"))
			function->traits &= ~FUNCTION_RETURNS;
		else if (streq(trait, "from-code"))
			function->traits |= FUNCTION_FROM_CODE;
		else if (streq(trait, "idle"))
			function->traits &= FUNCTION_HOOKABLE;
	}
	return 0;
}

static int read_aliases(struct snapshot_reader *reader, char *line)
{
	u32 id;

	if (take_function(&line, reader->profile, &id))
		return -1;
	return take_name(&line, "a list of names", &reader->profile->functions.at[id].aliases);
}

/* Takes KIND TARGET LOCATION: a site's call or jump instruction, and where it leads. */
static int take_branch(char **line, struct profile *profile, struct site *site)
{
	const char *kind = next_field(line);
	u32 target = NONE;

	if (skip_prefix(*line, "-\t") || skip_prefix(*line, "- ")) {
		next_field(line);
		next_field(line);
	} else if (take_function(line, profile, &target)) {
		return -1;
	}
	for (int i = 0; i < 2 * NR_SITE_KINDS; i++) {
		if (streq(kind, site_kind_names[i / 2][i % 2])) {
			site->kind = i / 2;
			site->is_jump = i % 2;
			site->target = target;
			return 0;
		}
	}
	return bad_field("a kind of site, such as call or jump", kind);
}

static int read_site(struct snapshot_reader *reader, char *line)
{
	struct profile *profile = reader->profile;
	struct frame frame;
	struct site *site;
	u32 id;

	if (take_site(&line, profile, &id))
		return -1;
	site = &profile->sites.at[id];
	if (take_branch(&line, profile, site))
		return -1;
	site->first_frame = profile->frames.nr;
	for (site->nr_frames = 0; *line; site->nr_frames++) {
		if (take_name(&line, "a function", &frame.name) ||
		    take_position(&line, &frame.defined) || take_position(&line, &frame.at))
			return -1;
		vec_push(&profile->frames, frame);
	}
	return check_limit(site->nr_frames, MAX_INLINED_FRAMES, "inlined functions at one site");
}

static int read_series_row(struct snapshot_reader *reader, char *line)
{
	return reader->totals_only ? 0 : read_series(&reader->series, line);
}

static int read_interval_row(struct snapshot_reader *reader, char *line)
{
	return reader->totals_only ? 0 : read_interval(&reader->series, line);
}

/* clang-format off */
static const struct snapshot_keyword rows[] = {
	{ "account", .read_tree = read_account },
	{ "aliases", read_aliases },
	{ "chain", .read_tree = read_chain },
	{ "comm", .read_tree = read_comm },
	{ "cpu-time", .read_tree = read_cpu_time },
	{ "dropped", read_dropped },
	{ "function", read_function },
	{ "handoff", .read_tree = read_handoff },
	{ "interval", read_interval_row },
	{ "pair", .read_tree = read_pair },
	{ "series", read_series_row },
	{ "site", read_site },
	{ "steps", .read_tree = read_steps },
	{ "task-calls", .read_tree = read_task_calls },
	{ "trigger", .read_tree = read_trigger },
	{ "unchained", .read_tree = read_unchained },
	{ "wait", .read_tree = read_wait },
	{},
};
/* clang-format on */

static const struct snapshot_keyword *find_keyword(const struct snapshot_keyword *table,
						   const char *name)
{
	for (; table->name; table++)
		if (streq(table->name, name))
			return table;
	return NULL;
}

static struct object *current_kernel(struct snapshot_reader *reader)
{
	u32 id = profile_object(reader->profile, intern(VMLINUX), reader->nr_kernels ?: 1);

	return &reader->profile->objects.at[id];
}

static int read_kernel(struct snapshot_reader *reader, char *line)
{
	struct object *kernel;

	reader->nr_kernels++;
	kernel = current_kernel(reader);
	if (take_name(&line, "the kernel's release", &kernel->release) ||
	    take_name(&line, "the machine's type", &kernel->machine))
		return -1;
	kernel->version = intern(line);
	return 0;
}

static int read_anchor(struct snapshot_reader *reader, char *line)
{
	return take_name(&line, "a symbol", &current_kernel(reader)->anchor);
}

static int read_unit(struct snapshot_reader *reader, char *line)
{
	const char *event = skip_prefix(line, "samples ");

	reader->profile->event = event ? intern(event) : NULL;
	if (event || streq(line, "calls"))
		return 0;
	return fail("this kmag knows no unit '%s'", intern(line));
}

static int read_duration(struct snapshot_reader *reader, char *line)
{
	return take_number(&line, "nanoseconds", INT64_MAX, &reader->profile->duration_ns);
}

static int read_interval_length(struct snapshot_reader *reader, char *line)
{
	return take_number(&line, "nanoseconds", INT64_MAX, &reader->profile->interval_ns);
}

static int read_scope(struct snapshot_reader *reader, char *line)
{
	reader->profile->scope = intern(line);
	return 0;
}

static int read_stop_reason(struct snapshot_reader *reader, char *line)
{
	reader->profile->stop_reason = intern(line);
	return 0;
}

static int read_roots(struct snapshot_reader *reader, char *line)
{
	reader->profile->roots_are_tasks = streq(line, "tasks");
	return 0;
}

static int read_tracer(struct snapshot_reader *reader, char *line)
{
	reader->profile->tracer = intern(line);
	return 0;
}

/* Returns a bit for each recorder named. An unknown name counts as RECORDER_OTHER. */
static u32 parse_recorders(char *line)
{
	u32 recorders = 0;

	while (*line) {
		const char *name = next_field(&line);
		int kind = 0;

		while (kind < RECORDER_OTHER && !streq(name, recorder_names[kind]))
			kind++;
		recorders |= BIT(kind);
	}
	return recorders;
}

/* The engine does not affect the counts, so an unknown one is skipped. */
static int read_engines(struct snapshot_reader *reader, char *line)
{
	while (*line) {
		const char *name = next_field(&line);

		for (int engine = 0; engine < KMAG_NR_ENGINES; engine++)
			if (streq(name, kmag_engine_name(engine)))
				reader->profile->engines |= BIT(engine);
	}
	return 0;
}

static int read_dropped_by(struct snapshot_reader *reader, char *line)
{
	reader->profile->dropped_by = parse_recorders(line);
	return 0;
}

static int read_unchained_by(struct snapshot_reader *reader, char *line)
{
	reader->profile->unchained_by = parse_recorders(line);
	return 0;
}

static int read_cpus(struct snapshot_reader *reader, char *line)
{
	return cpu_set_parse_list(&reader->profile->cpus, line);
}

static int take_entries(char *line, u32 *entries)
{
	u64 number;

	if (take_number(&line, "a table's size", KMAG_ENTRIES_MAX, &number))
		return -1;
	*entries = number;
	return 0;
}

static int read_entries(struct snapshot_reader *reader, char *line)
{
	return take_entries(line, &reader->profile->entries);
}

static int read_chain_entries(struct snapshot_reader *reader, char *line)
{
	return take_entries(line, &reader->profile->chain_entries);
}

static int read_hooked(struct snapshot_reader *reader, char *line)
{
	vec_push(&reader->profile->hooked, intern(line));
	return check_limit(reader->profile->hooked.nr, MAX_REMARK_LINES, "'hooked' lines");
}

static int read_warning(struct snapshot_reader *reader, char *line)
{
	vec_push(&reader->profile->warnings, intern(line));
	return check_limit(reader->profile->warnings.nr, MAX_REMARK_LINES, "warnings");
}

static int read_build_id(struct snapshot_reader *reader, char *line)
{
	u32 object;

	if (take_object(&line, reader->profile, &object))
		return -1;
	if (strlen(line) < 4 || line[strspn(line, "0123456789abcdef")])
		return bad_field("a build id in hex", line);
	reader->profile->objects.at[object].build_id = intern(line);
	return 0;
}

static int take_sum(char **line, const char *name, u64 actual)
{
	u64 stated;

	if (take_number(line, "a total", UINT64_MAX, &stated))
		return -1;
	if (stated != actual)
		return fail("the last line says %s %" PRIu64 ", but the rows add up to %" PRIu64,
			    name, stated, actual);
	return 0;
}

static int take_total(char **line, const char *name, u64 actual)
{
	if (!streq(next_field(line), name))
		return fail("expected '# end edges N calls N dropped N'");
	return take_sum(line, name, actual);
}

/* Checks the optional "NAME N" totals of the "# end" line, and skips unknown names. */
static int take_other_totals(struct snapshot_reader *reader, char *line)
{
	u64 totals[NR_TOTALS] = { [TOTAL_HANDOFFS] = reader->chains.unknown_handoffs };

	profile_add_totals(reader->profile, totals);
	while (*line) {
		const char *name = next_field(&line);

		for (int i = 0; i < NR_TOTALS; i++)
			if (streq(name, total_names[i]) && take_sum(&line, name, totals[i]))
				return -1;
		reader->states_chained |= streq(name, total_names[TOTAL_CHAINED]);
	}
	return 0;
}

/*
 * The intervals must add up to the edges, plus at most the dropped calls: a call may be reported
 * in an interval and be dropped later, when its module is unloaded.
 */
static int check_intervals(const struct snapshot_reader *reader)
{
	const struct profile *profile = reader->profile;
	u64 calls = reader->series.calls;

	if (reader->totals_only || !(profile->interval_ns || calls) ||
	    (calls >= profile->calls && calls <= profile->calls + profile->dropped))
		return 0;
	return fail("the intervals add up to %" PRIu64 " calls, and the totals to %" PRIu64, calls,
		    profile->calls);
}

static int read_end(struct snapshot_reader *reader, char *line)
{
	if (take_total(&line, "edges", reader->nr_rows) ||
	    take_total(&line, "calls", reader->profile->calls) ||
	    take_total(&line, "dropped", reader->profile->dropped) || check_intervals(reader) ||
	    take_other_totals(reader, line))
		return -1;
	reader->ended = true;
	return 0;
}

static int read_second_start(struct snapshot_reader *reader, char *line)
{
	return skip_prefix(line, "snapshot") ? fail("another snapshot starts inside this one") : 0;
}

/* clang-format off */
static const struct snapshot_keyword headers[] = {
	{ "anchor", read_anchor },
	{ "build-id", read_build_id },
	{ "chain-entries", read_chain_entries },
	{ "cpus", read_cpus },
	{ "dropped-by", read_dropped_by },
	{ "duration-ns", read_duration },
	{ "end", read_end },
	{ "engine", read_engines },
	{ "entries", read_entries },
	{ "hooked", read_hooked },
	{ "interval-ns", read_interval_length },
	{ "kernel", read_kernel },
	{ "kmag", read_second_start },
	{ "last", .read_tree = read_last },
	{ "roots", read_roots },
	{ "scope", read_scope },
	{ "stop-reason", read_stop_reason },
	{ "tracer", read_tracer },
	{ "unchained-by", read_unchained_by },
	{ "unit", read_unit },
	{ "warning", read_warning },
	{},
};
/* clang-format on */

/* Returns the first keyword of a "requires" line that this reader lacks, or NULL. */
static const char *unmet_requirement(char *line)
{
	while (*line) {
		const char *name = next_field(&line);

		if (!find_keyword(rows, name) && !find_keyword(headers, name) &&
		    !find_trace_row(name))
			return intern(name);
	}
	return NULL;
}

static bool is_keyword(const char *word)
{
	return islower((unsigned char)*word) &&
	       !word[strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

static int read_line(struct snapshot_reader *reader, struct lines *lines, char *line)
{
	bool is_header = *line == '#';
	const struct snapshot_keyword *keyword;
	const char *word;
	int err = 0;

	if (isdigit((unsigned char)*line)) {
		err = read_edge(reader, line);
	} else {
		line += is_header;
		word = next_field(&line);
		keyword = find_keyword(is_header ? headers : rows, word);
		if (keyword && keyword->read_tree)
			err = keyword->read_tree(&reader->chains, line);
		else if (keyword)
			err = keyword->read(reader, line);
		else if (!is_header && find_trace_row(word))
			err = find_trace_row(word)(reader->profile, line);
		else if (!is_header && !is_keyword(word))
			err = bad_field("a count or a keyword", word);
		else if (is_header && streq(word, "requires") && (word = unmet_requirement(line)))
			return fail("%s needs a reader that knows '%s'; use a newer kmag",
				    lines->name, word);
	}

	/* A bad last line without a newline means truncation, which read_all() reports. */
	if (!err || lines->unterminated)
		return 0;
	return fail("%s:%" PRIu64
		    ": %s; the file was changed or damaged, so copy or record it again",
		    lines->name, lines->number, last_error());
}

static int read_all(struct snapshot_reader *reader, struct lines *lines)
{
	struct snapshot_text text = { lines };
	char *line;

	if (snapshot_text_start(&text))
		return -1;
	while (!reader->ended) {
		int ret = snapshot_text_next(&text, &line);

		if (!ret)
			return fail(
				"%s is cut off at line %" PRIu64
				": a snapshot ends with '# end' and its totals; copy or record it again",
				lines->name, lines->number);
		if (ret < 0 || read_line(reader, lines, line))
			return -1;
	}
	if (reader->profile->flight.is_all && !reader->profile->calls && !reader->profile->chained)
		flight_count_calls(reader->profile);
	return snapshot_text_finish(&text);
}

static int read_into(struct lines *lines, struct profile *profile, bool only_sums, bool totals_only)
{
	struct snapshot_reader reader = { .profile = profile,
					  .series = { profile, only_sums },
					  .chains.profile = profile,
					  .totals_only = totals_only };
	int err = read_all(&reader, lines);

	/* The checks need memory of their own, so free the rows' IDs first. */
	row_ids_free(&reader.series.ids);
	chain_reader_free(&reader.chains);
	if (!err && !totals_only) {
		u32 nr_warnings = profile->warnings.nr;

		check_chain_rows(profile, reader.states_chained);
		check_interval_rows(profile, reader.series.calls_by_edge.at,
				    reader.series.calls_by_edge.nr);
		check_call_rows(profile);
		/* Counting the calls again would hide a mismatch. */
		if (profile->warnings.nr == nr_warnings)
			split_chains_by_task(profile);
		finish_trace_rows(profile);
	}
	series_reader_free(&reader.series);
	free(reader.last_edge.text);
	if (profile->window.range.to_ns)
		time_window_fit(&profile->window, profile);
	return err;
}

int read_snapshot(struct lines *lines, struct profile *profile)
{
	return read_snapshot_for(lines, profile, (struct interval_use){});
}

int read_snapshot_for(struct lines *lines, struct profile *profile, struct interval_use use)
{
	if (use.only_sums)
		profile->window.range = use.window;
	return read_into(lines, profile, use.only_sums, false);
}

int read_totals(struct lines *lines, struct profile *profile)
{
	return read_into(lines, profile, true, true);
}
