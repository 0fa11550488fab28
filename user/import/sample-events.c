// SPDX-License-Identifier: GPL-2.0-only
#include "import/sample-events.h"
#include "util/intern.h"
#include "util/text.h"

#define MAX_LISTED 8

/* Returns "cycles:P" for "cpu_core/cycles/P", and the name itself if it has no PMU. */
static const char *without_pmu(const char *name)
{
	const char *first = strchr(name, '/'), *last = strrchr(name, '/');

	if (first == last)
		return name;
	return internf("%.*s%s%s", (int)(last - first - 1), first + 1, last[1] ? ":" : "",
		       last + 1);
}

/* "cycles" names "cycles:ppp", and "sched_switch" names "sched:sched_switch". */
static bool is_named(const char *name, const char *wanted)
{
	const char *colon = strchr(name, ':');

	return streq(name, wanted) ||
	       (colon && (span_is(span_of(name, colon), wanted) || streq(colon + 1, wanted)));
}

/* Can the user's --event @wanted mean the event @name? It may also be the event's PMU. */
static bool may_mean(const char *wanted, const char *name)
{
	return !wanted || is_named(name, wanted) || is_named(without_pmu(name), wanted) ||
	       span_is((struct span){ name, strcspn(name, "/") }, wanted);
}

/* Finds or adds an event. The result lasts until the next call. */
struct sample_event *sample_event(struct import *import, struct span name)
{
	struct sample_store *store = &import->samples;
	const char *text = intern_len(name.at, MIN(name.len, MAX_NAME_LEN));
	u32 id = keymap_add(&store->event_ids, KEY(KEY_PTR(text)));

	if (id == store->events.nr)
		vec_push(&store->events,
			 { text, .is_wanted = may_mean(import->wanted_event, text) });
	return &store->events.at[id];
}

static u64 nr_samples(const struct sample_event *event)
{
	return event->time_name ? event->nr_stacks : event->total;
}

static int event_cmp(const struct sample_event *a, const struct sample_event *b, const char *wanted)
{
	return CMP(streq(a->name, wanted), streq(b->name, wanted)) ?:
		       CMP(a->has_code, b->has_code)		   ?:
		       CMP(nr_samples(a), nr_samples(b));
}

static struct sample_event *best_event(const struct import *import)
{
	struct sample_event *best = NULL;

	vec_for_each(event, &import->samples.events)
		if (event->is_wanted && event->total &&
		    (!best || event_cmp(event, best, import->wanted_event ?: "") > 0))
			best = event;
	return best;
}

/*
 * A hybrid CPU has an event for each kind of core. If the user named it without its PMU, read them
 * all.
 */
static void add_other_pmus(struct import *import, const struct sample_event *best)
{
	const char *name = without_pmu(best->name);

	if (!import->wanted_event || name == best->name || !is_named(name, import->wanted_event))
		return;
	vec_for_each(event, &import->samples.events) {
		if (event != best && without_pmu(event->name) == name) {
			event->is_chosen = true;
			import->profile->event = name;
		}
	}
}

/* Stacks without an event go with the file's only event, if the user has chosen neither. */
static void add_eventless(struct import *import)
{
	struct sample_event *events = import->samples.events.at;
	u32 id = keymap_find(&import->samples.event_ids, KEY(KEY_PTR(intern(NO_EVENT))));

	if (import->wanted_event || import->samples.events.nr != 2 || id == NONE)
		return;
	events[0].is_chosen = events[1].is_chosen = true;
	import->profile->event = internf("%s and " NO_EVENT, events[!id].name);
}

/* Lists the events that have samples but are not chosen, and adds up their samples. */
static const char *others_text(const struct import *import, u64 *samples)
{
	__autofree string_list names = {};

	*samples = 0;
	vec_for_each(event, &import->samples.events) {
		if (event->is_chosen || !event->total)
			continue;
		vec_push(&names, event->name);
		*samples = MIN(*samples + nr_samples(event), MAX_CALLS);
	}
	return join_some(&names, ", ", MAX_LISTED);
}

/*
 * Sets @is_chosen and the profile's event, and warns of what that leaves out. Fails if there are
 * samples, but none that --event selects.
 */
int choose_events(struct import *import)
{
	struct sample_event *best = best_event(import);
	const char *others;
	u64 left_out;

	if (best) {
		best->is_chosen = true;
		import->profile->event = best->time_name ? intern(best->time_name) : best->name;
		add_other_pmus(import, best);
		add_eventless(import);
	}
	others = others_text(import, &left_out);
	if (left_out && !best)
		return fail("%s has no samples of %s; it has: %s", import->lines->name,
			    intern(import->wanted_event), others);
	if (left_out)
		import_warn(import, internf("left out %s sample%s of %s; choose with --event NAME",
					    grouped(left_out).text, plural(left_out), others));
	return 0;
}
