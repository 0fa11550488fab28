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
	vec_free(&profile->chain_counts);
	vec_free(&profile->handoffs);
	keymap_free(&profile->chain_ids);
	keymap_free(&profile->chain_count_ids);
	memset(profile->unchained, 0, sizeof(profile->unchained));
	profile->chained = profile->chain_entries = profile->unchained_by = 0;
}

void profile_free(struct profile *profile)
{
	vec_free(&profile->hooked);
	vec_free(&profile->warnings);
	vec_free(&profile->objects);
	vec_free(&profile->functions);
	vec_free(&profile->sites);
	vec_free(&profile->frames);
	vec_free(&profile->edges);
	vec_free(&profile->interval_counts);
	vec_free(&profile->intervals);
	vec_free(&profile->drops);
	profile_free_chains(profile);
	trace_free(&profile->trace);
	keymap_free(&profile->object_ids);
	keymap_free(&profile->function_ids);
	keymap_free(&profile->site_ids);
	keymap_free(&profile->edge_ids);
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

/* If an equal edge exists, the calls are added to it. */
u32 profile_add_edge(struct profile *profile, struct edge edge)
{
	u32 id = keymap_add(&profile->edge_ids, KEY(KEY_PAIR(edge.site, edge.callee),
						    KEY_PAIR(edge.cpu, edge.context)));

	if (id == profile->edges.nr)
		vec_push(&profile->edges, edge);
	else
		profile->edges.at[id].calls += edge.calls;
	profile->calls += edge.calls;
	return id;
}

/* If an equal chain exists, the time is added to it, and it keeps the deeper stack. */
u32 profile_add_chain(struct profile *profile, struct chain chain)
{
	u32 id = keymap_add(&profile->chain_ids,
			    KEY(KEY_PAIR(chain.site, chain.callee), chain.parent, chain.context));
	struct chain *old;

	if (id == profile->chains.nr) {
		vec_push(&profile->chains, chain);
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

/* Add to a chain's count. The caller adds the same calls to the edge. */
void profile_count_chain(struct profile *profile, struct chain_count count)
{
	u32 id = keymap_add(&profile->chain_count_ids, KEY(count.chain, count.cpu));

	if (id == profile->chain_counts.nr)
		vec_push(&profile->chain_counts, { count.chain, count.cpu });
	profile->chain_counts.at[id].calls += count.calls;
	profile->chain_counts.at[id].period =
		MIN(profile->chain_counts.at[id].period + count.period, MAX_CALLS);
	profile->chained += count.calls;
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

/*
 * Return for each object whether code that ran in it lacks source information. The caller frees
 * it.
 */
bool *profile_unresolved(const struct profile *profile)
{
	bool *lacks = xcalloc(profile->objects.nr, sizeof(*lacks));

	vec_for_each(edge, &profile->edges) {
		u32 ends[] = { profile->sites.at[edge->site].function, edge->callee };

		for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
			const struct function *function = &profile->functions.at[ends[i]];

			if (function->entry.object != NONE &&
			    !(function->traits & FUNCTION_RESOLVED))
				lacks[function->entry.object] = true;
		}
	}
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
