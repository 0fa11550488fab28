// SPDX-License-Identifier: GPL-2.0-only
/* Reads recordings one at a time, and adds them up in one resolved profile. */
#include "graph/load.h"
#include "graph/merge-files.h"
#include "model/merge.h"
#include "util/intern.h"
#include "util/log.h"
#include "util/text.h"

/* A sum for each kernel, so that each kernel is resolved once, against its own debug files. */
typedef VEC(struct profile) sum_list;

/* Which timed data the files had. The sum omits it, as the files share no time axis. */
struct left_out {
	bool intervals, traces;
};

static int add_file(sum_list *sums, const char *path, struct left_out *left_out)
{
	struct profile part = {};
	int err = read_unresolved(path, &part);
	u32 i = 0;

	while (i < sums->nr && !same_kernel(&sums->at[i], &part))
		i++;
	if (i == sums->nr)
		vec_push(sums, {});
	err = err ?: profile_merge(&sums->at[i], &part);
	left_out->intervals |= part.interval_ns != 0;
	left_out->traces |= part.trace.points.nr || part.flight.entries;
	profile_free(&part);
	return err;
}

static int add_sum(struct profile *total, struct profile *sum, const struct debug_search *search)
{
	const char *missing;

	if (debuginfo_resolve(sum, search, true, &missing))
		return -1;
	if (missing)
		note("the sum will lack %s, because there is %s", profile_lacks(sum), missing);
	return profile_merge(total, sum);
}

/* Fills the zeroed @total, which the caller frees, also after a failure. */
int merge_files(struct profile *total, const string_list *paths, const struct debug_search *search)
{
	__autofree sum_list sums = {};
	struct left_out left_out = {};
	int err = 0;

	vec_for_each(path, paths)
		err = err ?: add_file(&sums, *path, &left_out);
	vec_for_each(sum, &sums) {
		err = err ?: add_sum(total, sum, search);
		profile_free(sum);
	}
	if (!err && left_out.intervals)
		note("the sum has totals only; the intervals stay in their own files");
	if (!err && left_out.traces)
		note("the sum has counts only; the calls in order, with their values and changes, stay in their own files");
	total->scope = internf(SUM_SCOPE "%u recording%s", paths->nr, plural(paths->nr));
	if (sums.nr > 1)
		total->scope = internf("%s of %u kernels", total->scope, sums.nr);
	return err;
}
