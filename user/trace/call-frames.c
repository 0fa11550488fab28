// SPDX-License-Identifier: GPL-2.0-only
#include "trace/call-frames.h"

static void add_function(call_frame_list *frames, const struct profile *profile, u32 id)
{
	const struct function *function = &profile->functions.at[id];

	vec_push(frames, { id, source_name(function->name), function->defined });
}

static void add_site(call_frame_list *frames, const struct profile *profile, u32 id)
{
	const struct site *site = &profile->sites.at[id];

	if (!site->nr_frames)
		add_function(frames, profile, site->function);
	for (u32 i = site->nr_frames; i--;) {
		const struct frame *frame = &profile->frames.at[site->first_frame + i];

		vec_push(frames, { site->function, frame->name, frame->defined, frame->at, i > 0 });
	}
	frames->at[frames->nr - 1].is_jump = site->is_jump;
}

/* A function that made a tail call has left the stack. Add it if repair finds only one route. */
static void add_jumps(call_frame_list *frames, const struct profile *profile,
		      const struct repair *repair, u32 site, u32 callee)
{
	u32 pair = keymap_find(&repair->pair_ids, KEY(site, callee));
	const struct route *route;

	if (pair == NONE || repair->pairs.at[pair].nr_routes != 1)
		return;
	route = &repair->routes.at[repair->pairs.at[pair].first_route];
	for (u32 i = route->nr_hops; i-- && route->hops[i] != site;)
		add_site(frames, profile, route->hops[i]);
}

/* Drops the frame of @call's traced caller, and those further out. */
static void cut_at_caller(call_frame_list *frames, const struct trace *trace,
			  const struct traced_call *call)
{
	const struct traced_call *caller = &trace->calls.at[call->parent];

	for (u32 i = 0; i < frames->nr; i++) {
		if (!frames->at[i].is_inlined &&
		    frames->at[i].name == call_point(trace, caller)->name) {
			frames->nr = i;
			return;
		}
	}
	/* A tail call has its caller's return address, which leads to the frames above that. */
	if (call->origin == caller->origin)
		frames->nr = 0;
}

call_frame_list frames_above(const struct profile *profile, const struct trace *trace,
			     const struct repair *repair, const struct traced_call *call)
{
	const struct point *point = call_point(trace, call);
	call_frame_list frames = {};
	u32 callee = point->function;

	if (point->type == KMAG_POINT_LINE &&
	    source_name(profile->functions.at[callee].name) != point->name)
		add_function(&frames, profile, callee);
	for (u32 id = call->origin; id != NONE; id = trace->origins.at[id].outer) {
		u32 site = trace->origins.at[id].site;

		add_jumps(&frames, profile, repair, site, callee);
		add_site(&frames, profile, site);
		callee = profile->sites.at[site].function;
	}
	if (point->type == KMAG_POINT_CALL && call_caller(trace, call) != NONE)
		cut_at_caller(&frames, trace, call);
	return frames;
}
