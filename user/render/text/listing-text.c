// SPDX-License-Identifier: GPL-2.0-only
#include "render/text/listing-text.h"
#include "util/intern.h"

#define COUNT_WIDTH 11
#define SOURCE_WIDTH 72

static const char *count_text(const struct listed_call *call, const struct metric *metric)
{
	static const char *const uncounted[] = {
		[CALL_UNKNOWN] = "?", [CALL_UNSELECTED] = "0", [CALL_NEVER_RAN] = "never"
	};

	return uncounted[call->fate] ?: intern(metric_exact(metric, call->weight).text);
}

static void put_target(FILE *out, const struct listed_call *call)
{
	const char *kinds = kinds_text(call->kinds);

	if (call->inlined && call->fate != CALL_COUNTED) {
		fprintf(out, "→ calls in %s\n", call->inlined);
		return;
	}
	fprintf(out, "→ %s", call->callee ?: "(pointer)");
	if (call->inlined)
		fprintf(out, ", in %s", call->inlined);
	if (kinds && call->callee)
		fprintf(out, " [%s]", kinds);
	fputc('\n', out);
}

static void put_position(FILE *out, const struct metric *metric, const struct listed_call *call)
{
	fprintf(out, "%*s  %s:%u  ", COUNT_WIDTH, count_text(call, metric), call->at.file ?: "?",
		call->at.line);
	put_target(out, call);
}

static bool is_on(const struct listed_call *call, const struct listing *listing, u32 first, u32 nr)
{
	return call->at.file == listing->defined.file && call->at.line - first < nr;
}

static void put_line(FILE *out, const struct metric *metric, const struct listing *listing,
		     u32 number, const char *text)
{
	bool first = true;

	vec_for_each(call, &listing->lines) {
		if (!is_on(call, listing, number, 1))
			continue;
		fprintf(out, "%*s ", COUNT_WIDTH, count_text(call, metric));
		if (first)
			fprintf(out, "%5u  %-*s  ", number, SOURCE_WIDTH, text);
		else
			fprintf(out, "%*s  ", 7 + SOURCE_WIDTH, "");
		put_target(out, call);
		first = false;
	}
	if (first)
		fprintf(out, "%*s %5u%s%s\n", COUNT_WIDTH, "", number, *text ? "  " : "", text);
}

/* @source has the function's lines, or none. */
void render_listing(FILE *out, const struct metric *metric, const struct listing *listing,
		    const string_list *source)
{
	fprintf(out, "\n%s", listing->name);
	if (listing->defined.file)
		fprintf(out, ", %s:%u", listing->defined.file, listing->defined.line);
	if (listing->weight)
		fprintf(out, ": %s%s\n", metric_amount(metric, listing->weight),
			listing->is_inlined ? ", and inlined elsewhere" : "");
	else if (listing->verdict)
		fprintf(out, ": %s\n", listing->verdict);
	else if (metric->is_time)
		fprintf(out, ": %s, so its time is unknown\n",
			listing->is_inlined ? "inlined" : "not timed");
	else
		fprintf(out, ": %s, so its own %ss are not counted\n",
			listing->is_inlined	    ? "inlined" :
			metric_is_per_stack(metric) ? "on no stack" :
						      "not hooked",
			metric->unit);

	for (u32 i = 0; i < source->nr; i++)
		put_line(out, metric, listing, listing->defined.line + i, source->at[i]);
	vec_for_each(call, &listing->lines)
		if (!is_on(call, listing, listing->defined.line, source->nr))
			put_position(out, metric, call);
}
