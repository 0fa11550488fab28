// SPDX-License-Identifier: GPL-2.0-only
#include "model/profile.h"
#include "util/intern.h"
#include "util/text.h"

const char *const site_kind_names[NR_SITE_KINDS][2] = {
	[SITE_UNKNOWN] = { "-", "-" },
	[SITE_DIRECT] = { "call", "jump" },
	[SITE_INDIRECT] = { "call-indirect", "jump-indirect" },
	[SITE_STATIC] = { "call-static", "jump-static" },
};

/*
 * Return "f" for the compiler's clones of f, such as "f.isra.0". A name in brackets is a file's,
 * and stays whole. @symbol and the result are interned.
 */
const char *source_name(const char *symbol)
{
	const char *dot = *symbol && *symbol != '[' ? strchr(symbol + 1, '.') : NULL;

	return dot ? intern_len(symbol, dot - symbol) : symbol;
}

bool is_cold_part(const char *symbol)
{
	return strstr(symbol, ".cold") != NULL;
}

/* Is @symbol a piece that the compiler split off a function, and that the function goes on to? */
bool is_split_part(const char *symbol)
{
	return strstr(symbol, ".part.") || is_cold_part(symbol);
}

/* Is @symbol the function @name, or a clone or a part of it? */
bool is_symbol_of(const char *symbol, const char *name)
{
	const char *rest = skip_prefix(symbol, name);

	return rest && (!*rest || *rest == '.');
}

/* Return "task,softirq" for a mask of contexts, interned. */
const char *contexts_text(u32 contexts)
{
	string_list names = {};
	const char *text;

	for (int i = 0; i < KMAG_NR_CONTEXTS; i++)
		if (contexts & BIT(i))
			vec_push(&names, kmag_context_name(i));
	text = join(&names, ",");
	vec_free(&names);
	return text;
}

void profile_free_chains(struct profile *profile)
{
	vec_free(&profile->chains);
	vec_for_each(calls, &profile->chain_calls)
		cpu_map_free(calls);
	vec_free(&profile->chain_calls);
	vec_for_each(periods, &profile->chain_periods)
		cpu_map_free(periods);
	vec_free(&profile->chain_periods);
	vec_free(&profile->handoffs);
	times_free(&profile->times);
	flight_free(&profile->flight);
	profile->names_tasks = profile->task_counts.nr;
	profile->roots_are_tasks = false;
	keymap_free(&profile->chain_ids);
	memset(profile->unchained, 0, sizeof(profile->unchained));
	profile->chained = profile->chain_entries = profile->unchained_by = 0;
	profile->nr_chain_counts = 0;
}

void profile_free(struct profile *profile)
{
	vec_free(&profile->hooked);
	vec_free(&profile->warnings);
	vec_free(&profile->objects);
	vec_free(&profile->functions);
	vec_free(&profile->sites);
	vec_free(&profile->frames);
	vec_for_each(pair, &profile->pairs)
		cpu_map_free(&pair->edges);
	vec_free(&profile->pairs);
	vec_free(&profile->edges);
	vec_free(&profile->interval_counts);
	vec_free(&profile->intervals);
	time_window_free(&profile->window);
	vec_free(&profile->drops);
	profile_free_chains(profile);
	vec_free(&profile->task_counts);
	keymap_free(&profile->task_count_ids);
	trace_free(&profile->trace);
	keymap_free(&profile->object_ids);
	keymap_free(&profile->function_ids);
	keymap_free(&profile->site_ids);
	keymap_free(&profile->pair_ids);
	*profile = (struct profile){};
}

u32 profile_object(struct profile *profile, const char *name, u32 generation)
{
	u32 id = keymap_add(&profile->object_ids, KEY(KEY_PTR(name), generation));

	if (id == profile->objects.nr)
		vec_push(&profile->objects, { .name = name, .generation = generation });
	return id;
}

/* Give an empty @profile a kernel of which only the @release is known. That may be NULL. */
void profile_add_kernel(struct profile *profile, const char *release)
{
	profile_object(profile, intern(VMLINUX), 1);
	*profile->objects.at =
		(struct object){ intern(VMLINUX),	  1, NULL, release, "unknown", "",
				 intern(KMAG_ANCHOR_NAME) };
}

static struct key function_key(const char *name, struct location entry)
{
	return KEY(KEY_PTR(name), KEY_PAIR(entry.object, entry.init), entry.offset);
}

/*
 * Call this after changing functions' entries. Two functions that have become equal stay
 * separate.
 */
void profile_reindex(struct profile *profile)
{
	keymap_free(&profile->function_ids);
	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];

		if (keymap_add(&profile->function_ids,
			       function_key(function->name, function->entry)) != i)
			keymap_add(&profile->function_ids, KEY(0, i));
	}
}

u32 profile_function(struct profile *profile, const char *name, struct location entry)
{
	u32 id = keymap_add(&profile->function_ids, function_key(name, entry));

	if (id == profile->functions.nr)
		vec_push(&profile->functions, { .name = name, .entry = entry });
	return id;
}

u32 profile_site(struct profile *profile, u32 function, u32 offset)
{
	u32 id = keymap_add(&profile->site_ids, KEY(function, offset));

	if (id == profile->sites.nr)
		vec_push(&profile->sites,
			 { .function = function, .offset = offset, .target = NONE });
	return id;
}

u32 profile_find_pair(const struct profile *profile, u32 site, u32 callee,
		      enum kmag_context context)
{
	return keymap_find(&profile->pair_ids, KEY(site, callee, context));
}

/* @pair may be NONE. */
u32 profile_pair_edge(const struct profile *profile, u32 pair, u32 cpu)
{
	return pair == NONE ? NONE : cpu_map_get(&profile->pairs.at[pair].edges, cpu, NONE);
}

/* If an equal edge exists, the calls are added to it. */
u32 profile_add_edge(struct profile *profile, struct edge edge)
{
	u32 pair = keymap_add(&profile->pair_ids, KEY(edge.site, edge.callee, edge.context)), id;

	if (pair == profile->pairs.nr)
		vec_push(&profile->pairs, { edge.site, edge.callee, edge.context });
	id = profile_pair_edge(profile, pair, edge.cpu);
	if (id == NONE) {
		id = profile->edges.nr;
		cpu_map_set(&profile->pairs.at[pair].edges, edge.cpu, id);
		vec_push(&profile->edges, { pair, edge.cpu });
	}
	profile->edges.at[id].calls += edge.calls;
	profile->calls += edge.calls;
	return id;
}

/* The caller adds the same calls to the edge. */
u32 profile_count_task(struct profile *profile, struct task_count count)
{
	u32 id = keymap_add(&profile->task_count_ids, KEY(count.edge, KEY_PTR(count.task)));

	if (id == profile->task_counts.nr)
		vec_push(&profile->task_counts, { count.edge, count.task });
	profile->task_counts.at[id].calls += count.calls;
	profile->names_tasks |= count.task != NULL;
	return id;
}

/* Only a root needs its task in the key. */
static struct key chain_key(const struct chain *chain)
{
	return KEY(KEY_PAIR(chain->site, chain->callee), KEY_PAIR(chain->parent, chain->context),
		   chain->parent == NONE ? KEY_PTR(chain->task) : 0);
}

u32 profile_find_chain(const struct profile *profile, struct chain chain)
{
	return keymap_find(&profile->chain_ids, chain_key(&chain));
}

/* If an equal chain exists, the time is added to it, and it keeps the deeper stack. */
u32 profile_add_chain(struct profile *profile, struct chain chain)
{
	u32 id = keymap_add(&profile->chain_ids, chain_key(&chain));
	struct chain *old;

	if (id == profile->chains.nr) {
		if (chain.parent != NONE)
			chain.task = profile->chains.at[chain.parent].task;
		profile->names_tasks |= chain.task != NULL;
		vec_push(&profile->chains, chain);
		vec_push(&profile->chain_calls, {});
		return id;
	}
	old = &profile->chains.at[id];
	old->ns += chain.ns;
	if (chain.stack > old->stack) {
		old->stack = chain.stack;
		old->gap = chain.gap;
	}
	return id;
}

static void add_to_cpu(struct cpu_map *map, u32 cpu, u64 value)
{
	cpu_map_set(map, cpu, MIN(cpu_map_get(map, cpu, 0) + value, MAX_CALLS));
}

/* Add to a chain's count. The caller adds the same calls to the edge. */
void profile_count_chain(struct profile *profile, struct chain_count count)
{
	struct cpu_map *calls = &profile->chain_calls.at[count.chain];
	u32 nr_before = calls->nr;

	add_to_cpu(calls, count.cpu, count.calls);
	profile->nr_chain_counts += calls->nr - nr_before;
	profile->chained += count.calls;
	if (count.period) {
		vec_extend(&profile->chain_periods, count.chain + 1);
		add_to_cpu(&profile->chain_periods.at[count.chain], count.cpu, count.period);
	}
}

/* Fill in the first count at or after count->chain and count->index, if there is one. */
bool next_chain_count(const struct profile *profile, struct chain_count *count)
{
	for (; count->chain < profile->chains.nr; count->chain++, count->index = 0) {
		const struct cpu_map *calls = &profile->chain_calls.at[count->chain];

		if (count->index == calls->nr)
			continue;
		count->cpu = cpu_map_cpu(calls, count->index);
		count->calls = cpu_map_value(calls, count->index);
		count->period = count->chain < profile->chain_periods.nr ?
					cpu_map_get(&profile->chain_periods.at[count->chain],
						    count->cpu, 0) :
					0;
		return true;
	}
	return false;
}

static void forget_cpu(struct cpu_map *map)
{
	u64 value = cpu_map_sum(map);

	if (!map->nr)
		return;
	cpu_map_free(map);
	cpu_map_set(map, UNKNOWN_CPU, value);
}

/* Move all that was counted to UNKNOWN_CPU. */
void profile_forget_cpus(struct profile *profile)
{
	for (u32 i = 0; i < profile->edges.nr; i++) {
		struct cpu_edge *edge = &profile->edges.at[i];
		struct cpu_map *edges = &profile->pairs.at[edge->pair].edges;

		edge->cpu = UNKNOWN_CPU;
		cpu_map_free(edges);
		cpu_map_set(edges, UNKNOWN_CPU, i);
	}
	vec_for_each(calls, &profile->chain_calls)
		forget_cpu(calls);
	vec_for_each(periods, &profile->chain_periods)
		forget_cpu(periods);
	vec_for_each(call, &profile->trace.calls)
		call->cpu = UNKNOWN_CPU;
}

void profile_add_drop(struct profile *profile, struct drop drop)
{
	profile->dropped += drop.calls;
	vec_for_each(old, &profile->drops) {
		if (old->cpu == drop.cpu) {
			old->calls += drop.calls;
			return;
		}
	}
	vec_push(&profile->drops, drop);
}

/* Add the CPUs of all edges to @cpus. Returns false if some edge has UNKNOWN_CPU. */
bool profile_edge_cpus(const struct profile *profile, struct cpu_set *cpus)
{
	bool knows_all = true;

	vec_for_each(edge, &profile->edges) {
		if (edge->cpu == UNKNOWN_CPU)
			knows_all = false;
		else
			cpu_set_add(cpus, edge->cpu);
	}
	return knows_all;
}

static void note_unresolved(const struct profile *profile, u32 id, bool *lacks)
{
	const struct function *function = &profile->functions.at[id];

	if (function->entry.object != NONE && !(function->traits & FUNCTION_RESOLVED))
		lacks[function->entry.object] = true;
}

/*
 * Return for each object whether code that ran in it lacks source information. The caller frees
 * it.
 */
bool *profile_unresolved(const struct profile *profile)
{
	bool *lacks = xcalloc(profile->objects.nr, sizeof(*lacks));

	vec_for_each(pair, &profile->pairs) {
		note_unresolved(profile, profile->sites.at[pair->site].function, lacks);
		note_unresolved(profile, pair->callee, lacks);
	}
	/* A sample or a wait may lie in code that was not hooked. */
	vec_for_each(cpu_time, &profile->times.cpu)
		if (cpu_time->chain != NONE)
			note_unresolved(profile, profile->chains.at[cpu_time->chain].callee, lacks);
	vec_for_each(wait, &profile->times.waits)
		if (wait->chain != NONE)
			note_unresolved(profile, profile->chains.at[wait->chain].callee, lacks);
	return lacks;
}

/* Return the first vmlinux, or if there is none, an object whose fields are all NULL. */
const struct object *profile_kernel(const struct profile *profile)
{
	static const struct object unknown;

	vec_for_each(object, &profile->objects)
		if (object_is_vmlinux(object))
			return object;
	return &unknown;
}

/* The line of a probed line, or where a probed function is defined. */
struct position point_position(const struct profile *profile, const struct point *point)
{
	return point->at.file ? point->at : profile->functions.at[point->function].defined;
}
