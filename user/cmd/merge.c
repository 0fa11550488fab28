// SPDX-License-Identifier: GPL-2.0-only
#include "graph/load.h"
#include "model/merge.h"
#include "record/save.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

#define DEFAULT_OUTPUT "kmag-merged.snap"

static const char *output = DEFAULT_OUTPUT;

static const struct option options[] = {
	{ "output", 'o', "FILE", parse_string, &output, "where to write (" DEFAULT_OUTPUT ")" },
	{},
};

/* A sum for each kernel, so that each is resolved once, against its own debug files. */
typedef VEC(struct profile) sum_list;

/* What has a place in time, and so cannot be added up. */
struct left_out {
	bool intervals, traces;
};

static int add_file(sum_list *sums, const char *path, struct left_out *left_out)
{
	struct profile part = {};
	int err = input_read_profile(path, &part);
	u32 i = 0;

	while (i < sums->nr && !same_kernel(&sums->at[i], &part))
		i++;
	if (i == sums->nr)
		vec_push(sums, {});
	err = err ?: profile_merge(&sums->at[i], &part);
	left_out->intervals |= part.interval_ns != 0;
	left_out->traces |= part.trace.points.nr != 0;
	profile_free(&part);
	return err;
}

static int add_sum(struct profile *total, struct profile *sum)
{
	const char *missing;

	if (debuginfo_resolve(sum, &debug_search, true, &missing))
		return -1;
	if (missing)
		note("the sum will lack some source files, because there is %s", missing);
	return profile_merge(total, sum);
}

static int merge(const struct arguments *arguments)
{
	struct profile total = {};
	struct left_out left_out = {};
	struct outfile file;
	sum_list sums = {};
	int err;

	if (!arguments->words.nr)
		return usage_error("name the recordings to add up");
	err = open_recording(&file, output);
	vec_for_each(path, &arguments->words)
		err = err ?: add_file(&sums, *path, &left_out);
	vec_for_each(sum, &sums) {
		err = err ?: add_sum(&total, sum);
		profile_free(sum);
	}
	if (!err && left_out.intervals)
		note("the sum has totals only; the intervals stay in their own files");
	if (!err && left_out.traces)
		note("the sum has counts only; the calls in order, with their values and changes, stay in their own files");
	total.scope = internf(SUM_SCOPE "%u recording%s", arguments->words.nr,
			      plural(arguments->words.nr));
	if (sums.nr > 1)
		total.scope = internf("%s of %u kernels", total.scope, sums.nr);
	err = err ?: save_recording(&file, &(struct recording){ &total });

	outfile_abort(&file);
	profile_free(&total);
	vec_free(&sums);
	return err;
}

const struct verb merge_verb = {
	.name = "merge",
	.synopsis = "FILE...",
	.summary = "Add up recordings from many runs or machines",
	.options = (const struct option_group[]){ { "Sum", options },
						  { "Debug files", debug_options },
						  {} },
	.max_words = UINT32_MAX,
	.run = merge,
};
