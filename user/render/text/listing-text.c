// SPDX-License-Identifier: GPL-2.0-only
#include "render/text/listing-text.h"
#include "util/text.h"

#define COUNT_WIDTH 11
#define SOURCE_WIDTH 72

static const char *count_text(const struct listed_call *call, struct short_text *buffer)
{
	*buffer = grouped(call->calls);
	return call->fate == CALL_COUNTED   ? buffer->text :
	       call->fate == CALL_NEVER_RAN ? "never" :
					      "?";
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

static void put_position(FILE *out, const struct listed_call *call)
{
	struct short_text buffer;

	fprintf(out, "%*s  %s:%u  ", COUNT_WIDTH, count_text(call, &buffer), call->at.file ?: "?",
		call->at.line);
	put_target(out, call);
}

static bool is_on(const struct listed_call *call, const struct listing *listing, u32 first, u32 nr)
{
	return call->at.file == listing->defined.file && call->at.line - first < nr;
}

static void put_line(FILE *out, const struct listing *listing, u32 number, const char *text)
{
	struct short_text buffer;
	bool first = true;

	vec_for_each(call, &listing->lines) {
		if (!is_on(call, listing, number, 1))
			continue;
		fprintf(out, "%*s ", COUNT_WIDTH, count_text(call, &buffer));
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
void render_listing(FILE *out, const struct profile *profile, const struct listing *listing,
		    const string_list *source)
{
	const struct metric *metric = profile_metric(profile);

	fprintf(out, "\n%s", listing->name);
	if (listing->defined.file)
		fprintf(out, ", %s:%u", listing->defined.file, listing->defined.line);
	if (listing->calls)
		fprintf(out, ": %s %s%s%s\n", grouped(listing->calls).text, metric->unit,
			plural(listing->calls),
			listing->is_inlined ? ", and inlined elsewhere" : "");
	else
		fprintf(out, ": %s, so its own %ss are not counted\n",
			listing->is_inlined	    ? "inlined" :
			metric_is_per_stack(metric) ? "on no stack" :
						      "not hooked",
			metric->unit);

	for (u32 i = 0; i < source->nr; i++)
		put_line(out, listing, listing->defined.line + i, source->at[i]);
	vec_for_each(call, &listing->lines)
		if (!is_on(call, listing, listing->defined.line, source->nr))
			put_position(out, call);
}
