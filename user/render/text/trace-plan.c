// SPDX-License-Identifier: GPL-2.0-only
/* As text: what a trace captures, the traced struct, and how its members changed. */
#include "render/text/table-text.h"
#include "render/text/trace-reports.h"
#include "trace/trace-tables.h"
#include "trace/trace-text.h"
#include "util/intern.h"

#define CACHE_LINE 64

static const char *declaration(const struct variable *variable)
{
	const char *type = variable->type.name;

	return internf("%s%s%s", type, has_suffix(type, "*") ? "" : " ", variable->name);
}

static void put_function(FILE *out, const struct profile *profile, const struct point *point)
{
	const struct function *function = &profile->functions.at[point->function];
	const struct object *object = function_object(profile, function);
	const char *separator = "";

	fprintf(out, "%s(", function->name);
	for_each_variable(variable, &profile->trace, point) {
		if (!is_result(variable) && variable->role != ROLE_NAME)
			fprintf(out, "%s%s%s", separator, declaration(variable),
				variable->absent ? internf(" <%s>", variable->absent) : "");
		separator = ", ";
	}
	fputc(')', out);
	if (object && !object_is_vmlinux(object))
		fprintf(out, " [%s]", object->name);
	if (point->refused)
		fprintf(out, ": not hooked, as %s", point->refused);
	fputc('\n', out);
}

static void put_line(FILE *out, const struct profile *profile, const struct point *point)
{
	const char *host = profile->functions.at[point->function].name;

	fprintf(out, "%s  %s%s%c0x%" PRIx64, position_text(point->at),
		source_name(host) == point->name ? "" : internf("%s, inlined at ", point->name),
		host, point->offset < 0 ? '-' : '+', (u64)imaxabs(point->offset));
	if (point->refused)
		fprintf(out, ": not hooked, as %s", point->refused);
	fputc('\n', out);
	for_each_variable(variable, &profile->trace, point)
		fprintf(out, "    %s%s\n",
			variable->role == ROLE_CONDITION ? internf("when %s", variable->name) :
							   declaration(variable),
			variable->absent ? internf(" <%s>", variable->absent) : "");
}

u32 render_points(FILE *out, const struct trace_view *view, u32 limit)
{
	const struct trace *trace = view->trace;
	__autofree index_list points = trace_view_points(view);

	for (u32 i = 0; i < MIN(points.nr, limit); i++) {
		const struct point *point = &trace->points.at[points.at[i]];

		if (point->type == KMAG_POINT_DROP)
			fputs("dropped packets\n", out);
		else
			(point->type == KMAG_POINT_LINE ? put_line :
							  put_function)(out, view->profile, point);
	}
	return points.nr;
}

static struct cell ms_cell(u64 ns)
{
	return text_cell(internf("%12.3f", (double)ns / NSEC_PER_MSEC));
}

static struct cell task_cell(const struct trace *trace, u32 call)
{
	return text_cell(task_text(&trace->tasks.at[trace->calls.at[call].task]));
}

static struct row change_row(const struct trace_view *view, const struct change *change)
{
	const struct member *member = &view->trace->members.at[change->member];
	const struct captured values[] = { change->object, change->from, change->to };
	struct cell texts[ARRAY_SIZE(values)];
	struct short_text buffer;

	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		texts[i] = text_cell(
			intern(value_text(view->trace, &member->type, values[i], &buffer)));
	return (struct row){ .cells = { ms_cell(change->ns), texts[0], text_cell(member->name),
					texts[1], texts[2], text_cell(blame_text(view, change)),
					task_cell(view->trace, change->call) } };
}

/* Adds the frees from *@next on that came before @ns, of the objects that are @listed. */
static void add_frees(struct table *table, const struct trace_view *view,
		      const struct keymap *listed, u32 *next, u64 ns)
{
	const struct trace *trace = view->trace;

	for (; *next < trace->frees.nr && trace->frees.at[*next].ns < ns; ++*next) {
		const struct object_free *end = &trace->frees.at[*next];
		struct row row = { .cells = { ms_cell(end->ns),
					      text_cell(internf("#%" PRIu64, end->object)),
					      text_cell("(freed)") } };

		if (keymap_find(listed, KEY(end->object)) == NONE ||
		    !selection_has_time(&view->options->selection, end->ns))
			continue;
		if (end->call != NONE) {
			row.cells[5] = text_cell(trace_view_call_name(view, end->call));
			row.cells[6] = task_cell(trace, end->call);
		}
		vec_push(&table->rows, row);
	}
}

u32 render_changes(FILE *out, const struct trace_view *view, u32 limit)
{
	static const struct column columns[] = {
		{ "          ms" }, { "object" }, { "member" }, { "from" },
		{ "to" },	    { "by" },	  { "task" },	{},
	};
	__cleanup(keymap_free) struct keymap listed = {};
	struct table table = { columns };
	u32 nr = 0, next_free = 0;

	vec_for_each(change, &view->trace->changes) {
		if (!trace_view_has_change(view, change) || nr++ >= limit)
			continue;
		add_frees(&table, view, &listed, &next_free, change->ns);
		vec_push(&table.rows, change_row(view, change));
		if (change->object.kind == VALUE_OBJECT)
			keymap_add(&listed, KEY(change->object.number));
	}
	if (nr <= limit)
		add_frees(&table, view, &listed, &next_free, UINT64_MAX);
	render_rows(out, &table);
	vec_free(&table.rows);
	return nr;
}

static const char *amount_text(u64 bits)
{
	if (bits % 8)
		return internf("%" PRIu64 " bit%s", bits, plural(bits));
	return internf("%" PRIu64 " byte%s", bits / 8, plural(bits / 8));
}

static void put_member(FILE *out, const struct member *member, struct cell changes)
{
	bool is_bitfield = (member->bit_offset | member->type.bits) % 8;

	fprintf(out, "%8s %6s %8s  %-32s %s\n",
		is_bitfield ? internf("%u.%u", member->bit_offset / 8, member->bit_offset % 8) :
			      internf("%u", member->bit_offset / 8),
		internf(is_bitfield ? ":%u" : "%u", member->type.bits / (is_bitfield ? 1 : 8)),
		changes.known ? grouped(changes.number).text : "", member->type.name, member->name);
}

u32 render_layout(FILE *out, const struct trace_view *view, u32 limit)
{
	const struct trace *trace = view->trace;
	u64 end = 0, unused = 0, line = 0, size = trace->struct_size;
	struct table table;

	tabulate_layout(&table, view);
	fprintf(out, "%8s %6s %8s  %-32s %s\n", "offset", "size", "changes", "type", "member");
	for (u32 i = 0; i < trace->layout.nr; i++) {
		const struct member *member = &trace->layout.at[i];
		u64 hole = member->bit_offset - MIN(end, member->bit_offset);

		if (hole && i < limit)
			fprintf(out, "%26s(a hole of %s)\n", "", amount_text(hole));
		if (member->bit_offset / 8 / CACHE_LINE > line && i < limit) {
			line = member->bit_offset / 8 / CACHE_LINE;
			fprintf(out, "-------- cache line %" PRIu64 ", from %" PRIu64 "\n", line,
				line * CACHE_LINE);
		}
		if (i < limit)
			put_member(out, member, table.rows.at[i].cells[LAYOUT_CHANGES]);
		unused += hole;
		end = MAX(end, (u64)member->bit_offset + member->type.bits);
	}
	fprintf(out,
		"struct %s: %s in %" PRIu64 " cache line%s, with %s in holes and %s of padding\n",
		trace->structure, amount_text(8 * size), (size + CACHE_LINE - 1) / CACHE_LINE,
		size > CACHE_LINE ? "s" : "", amount_text(unused), amount_text(8 * size - end));
	vec_free(&table.rows);
	return trace->layout.nr;
}
