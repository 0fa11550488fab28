// SPDX-License-Identifier: GPL-2.0-only
/*
 * A page may get a million calls, so each is a few numbers in one flat array. What many calls
 * share is written once, and the calls refer to it by index.
 */
#include "render/html/flow-data.h"
#include "trace/error-text.h"
#include "trace/folding.h"
#include "trace/trace-text.h"
#include "util/intern.h"

struct flow_writer {
	struct json_writer *json;
	const struct trace_view *view;
	struct keymap text_ids, kind_ids;
	string_list texts;
	index_list kinds; /* the first call of each kind */
};

static u32 text_id(struct flow_writer *writer, const char *text)
{
	const char *interned = intern(text ?: "");
	u32 id = keymap_add(&writer->text_ids, KEY(KEY_PTR(interned)));

	if (id == writer->texts.nr)
		vec_push(&writer->texts, interned);
	return id;
}

/* Calls are of one kind if they differ only in their times, depth and values. */
static u32 kind_id(struct flow_writer *writer, u32 id)
{
	const struct trace_view *view = writer->view;
	const struct traced_call *call = &view->trace->calls.at[id];
	u64 route = call_is_hit(view->trace, call) ? view->route_of[id] :
						     KEY_PTR(trace_view_inlined(view, id));
	u32 traits = call->bound << 4 | call->context << 2 | call->began_earlier << 1 |
		     trace_view_enters_context(view, id);
	u32 kind = keymap_add(&writer->kind_ids, KEY(KEY_PAIR(call->point, call->task), route,
						     KEY_PAIR(call->cpu, traits)));

	if (kind == writer->kinds.nr)
		vec_push(&writer->kinds, id);
	return kind;
}

static void put_calls(struct flow_writer *writer)
{
	const struct trace_view *view = writer->view;
	__autofree index_list order = trace_view_flow(view, UINT32_MAX);
	struct json_writer *json = writer->json;
	s64 last_id = 0, last_ns = 0;

	json_open(json, "calls", '[');
	vec_for_each(id, &order) {
		const struct traced_call *call = &view->trace->calls.at[*id];
		__autofree char *values = values_text(view->trace, call);
		struct short_text buffer;

		json_number(json, NULL, *id - last_id);
		json_number(json, NULL, (s64)call->ns - last_ns);
		json_number(json, NULL, call->took_ns == NOT_RETURNED ? -1 : (s64)call->took_ns);
		json_number(json, NULL, view->depth[*id]);
		json_number(json, NULL, kind_id(writer, *id));
		json_number(json, NULL, text_id(writer, values));
		json_number(json, NULL, text_id(writer, result_text(view->trace, call, &buffer)));
		last_id = *id;
		last_ns = (s64)call->ns;
	}
	json_close(json, ']');
}

static void put_backtrace(struct json_writer *json, const struct trace_view *view, u32 hit)
{
	__autofree call_frame_list frames = trace_view_backtrace(view, hit);

	json_open(json, "backtrace", '[');
	vec_for_each(frame, &frames) {
		json_open(json, NULL, '{');
		json_text(json, "name", frame_text(frame));
		json_text(json, "position", position_text(frame->at));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_kind(struct json_writer *json, const struct trace_view *view, u32 id)
{
	const struct traced_call *call = &view->trace->calls.at[id];
	struct position at = point_position(view->profile, call_point(view->trace, call));

	json_open(json, NULL, '{');
	json_text(json, "name", trace_view_call_name(view, id));
	json_text(json, "file", at.file);
	json_text(json, "position", position_text(at));
	json_text(json, "through", trace_view_inlined(view, id));
	json_text(json, "task", task_text(&view->trace->tasks.at[call->task]));
	json_number(json, "cpu", call->cpu == UNKNOWN_CPU ? -1 : (s64)call->cpu);
	json_text(json, "context", kmag_context_name(call->context));
	json_flag(json, "entersContext", trace_view_enters_context(view, id));
	if (call->bound)
		json_text(json, "bound", bound_names[call->bound]);
	if (call->began_earlier)
		json_flag(json, "beganEarlier", true);
	if (call_point(view->trace, call)->is_mark)
		json_flag(json, "isMark", true);
	if (call_is_hit(view->trace, call))
		put_backtrace(json, view, id);
	json_close(json, '}');
}

static void put_error(struct json_writer *json, const struct trace_view *view,
		      const struct error_path *path)
{
	json_open(json, NULL, '{');
	json_text(json, "summary", error_summary(view, path));
	json_open(json, "steps", '[');
	for (u32 i = 0; i < path->calls.nr; i++) {
		u32 id = path->calls.at[i];
		__autofree char *values = values_text(view->trace, &view->trace->calls.at[id]);

		if (error_step_is_hidden(view, path, i))
			continue;
		json_open(json, NULL, '{');
		json_number(json, "call", id);
		json_text(json, "name", trace_view_call_name(view, id));
		json_text(json, "through", trace_view_inlined(view, id));
		json_text(json, "values", intern(values));
		json_text(json, "position", error_position(view, path, i));
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

#define FLIGHT_ERRORS_TEXT \
	"a flight recording has only the results of system calls; kmag trace --errors says where errors arise"

static const char *remark_text(const struct trace_view *view)
{
	const char *folded = folding_text(view);

	return view->estimated && folded ? internf("%s; %s", view->estimated, folded) :
	       view->estimated		 ?:
					   folded;
}

/* The call at which the view opens: the trigger of a flight recording. */
static void put_start(struct json_writer *json, const struct flight_calls *flight)
{
	u32 id = flight->mark != NONE ? flight->mark : flight->syscall;

	if (id != NONE)
		json_number(json, "start", id);
}

void page_flow(struct json_writer *json, const struct trace_view *view)
{
	struct flow_writer writer = { json, view };
	__cleanup(errors_free) error_list errors = view->flight ? (error_list){} :
								  trace_error_paths(view);

	json_flag(json, "areHits", trace_has_only_hits(view->trace));
	json_flag(json, "isFlight", view->flight);
	json_text(json, "remark", remark_text(view));
	if (view->flight)
		put_start(json, view->flight);
	put_calls(&writer);
	json_texts(json, "texts", &writer.texts);
	json_open(json, "kinds", '[');
	vec_for_each(id, &writer.kinds)
		put_kind(json, view, *id);
	json_close(json, ']');
	json_open(json, "errors", '[');
	vec_for_each(path, &errors)
		put_error(json, view, path);
	json_close(json, ']');
	json_text(json, "ifNoErrors", view->flight ? FLIGHT_ERRORS_TEXT : NO_ERRORS_TEXT);

	keymap_free(&writer.text_ids);
	keymap_free(&writer.kind_ids);
	vec_free(&writer.texts);
	vec_free(&writer.kinds);
}
