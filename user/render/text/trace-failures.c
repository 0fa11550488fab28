// SPDX-License-Identifier: GPL-2.0-only
/* What went wrong in a trace, as text: its errors and its dropped packets. */
#include "render/text/trace-reports.h"
#include "trace/drops.h"
#include "trace/error-text.h"
#include "trace/trace-text.h"
#include "util/intern.h"

/* The kernel handles dozens of errors in any command. Without --limit, only so many are listed. */
#define DEFAULT_HANDLED 10

/* With @is_brief, writes only the outermost call. */
static void put_error(FILE *out, const struct trace_view *view, const struct error_path *path,
		      bool is_brief)
{
	fprintf(out, "\n%s\n", error_summary(view, path));
	for (u32 i = is_brief ? path->calls.nr - 1 : 0; i < path->calls.nr; i++) {
		if (error_step_is_hidden(view, path, i))
			continue;
		fprintf(out, "    %-32s ", error_position(view, path, i));
		put_invocation(out, view, path->calls.at[i]);
		fputc('\n', out);
	}
}

u32 render_errors(FILE *out, const struct trace_view *view, u32 limit)
{
	__cleanup(errors_free) error_list errors = trace_error_paths(view);
	u32 nr_serious = partition_point(i, errors.nr, errors.at[i].outcome != OUTCOME_HANDLED);
	u32 nr = MIN(errors.nr, limit == UINT32_MAX ? nr_serious + DEFAULT_HANDLED : limit);

	for (u32 i = 0; i < MIN(nr, nr_serious); i++)
		put_error(out, view, &errors.at[i],
			  limit == UINT32_MAX && error_is_routine(errors.at[i].error) &&
				  !error_is_routine(errors.at->error));
	if (nr > nr_serious)
		fputs("\n# Errors that the kernel handled:\n", out);
	for (u32 i = nr_serious; i < nr; i++)
		fprintf(out, "%s\n", error_summary(view, &errors.at[i]));
	if (limit == UINT32_MAX && nr < errors.nr)
		fprintf(out, "# %s more were handled; --limit %u lists all\n",
			grouped(errors.nr - nr).text, errors.nr);
	return errors.nr;
}

/* Writes "ICMP 10.0.0.1 > 10.0.0.2, on eth0, 84 bytes". */
static void put_packet(FILE *out, const struct drop_group *group)
{
	const char *const *texts = group->texts;

	fprintf(out, "    %s", *texts[DROP_PROTOCOL] ? texts[DROP_PROTOCOL] : "no protocol");
	if (*texts[DROP_SOURCE])
		fprintf(out, " %s > %s", texts[DROP_SOURCE], texts[DROP_DESTINATION]);
	if (*texts[DROP_DEVICE])
		fprintf(out, ", on %s", texts[DROP_DEVICE]);
	fprintf(out, ", %s byte%s\n", grouped(group->bytes).text, plural(group->bytes));
}

static void put_drop(FILE *out, const struct trace *trace, const struct drop_group *group)
{
	const struct traced_call *first = &trace->calls.at[group->first];

	fprintf(out, "\n%s packet%s dropped for %s", grouped(group->packets).text,
		plural(group->packets), group->texts[DROP_REASON]);
	if (group->frames.nr)
		fprintf(out, " by %s", group->frames.at->name);
	if (group->frames.nr && group->frames.at->at.line)
		fprintf(out, " at %s", position_text(group->frames.at->at));
	fprintf(out, " (first at %.3f ms in %s)\n", (double)first->ns / NSEC_PER_MSEC,
		first->context == KMAG_TASK ? task_text(&trace->tasks.at[first->task]) :
					      internf("a %s", kmag_context_name(first->context)));
	put_packet(out, group);
	put_frames(out, &group->frames);
}

u32 render_drops(FILE *out, const struct trace_view *view, u32 limit)
{
	__cleanup(drops_free) drop_list drops = trace_drops(view);

	for (u32 i = 0; i < MIN(drops.nr, limit); i++)
		put_drop(out, view->trace, &drops.at[i]);
	return drops.nr;
}
