// SPDX-License-Identifier: GPL-2.0-only
/* Exporting and reading back must give the same profile. Profiles are random, from fixed seeds. */
#include <sys/mman.h>
#include <unistd.h>

#include "unit.h"

#include "graph/build.h"
#include "import/formats.h"
#include "import/stacks.h"
#include "render/export/exporters.h"

#include "snapshot/write.h"
#include "util/intern.h"
#include "util/text.h"

#define NR_SEEDS 300

static u32 below(u32 limit)
{
	return lrand48() % limit;
}

static u64 any_count(void)
{
	return 1 + ((u64)below(1000) << below(36));
}

/* Returns an awkward name, which @id makes unique. */
static const char *odd_name(u32 id)
{
	static const char *const parts[] = { "f",  "_", " ", "\\", "\"", "#",	 ";",	     "+0x1",
					     "@2", "-", ":", "[",  "\t", "\xff", "\xc3\xa9", ">" };
	const char *name = "";

	for (u32 i = below(5); i--;)
		name = internf("%s%s", name, parts[below(ARRAY_SIZE(parts))]);
	return internf("%sf%u", name, id);
}

static struct position any_position(void)
{
	return below(4) ? (struct position){ internf("dir/%s.c", odd_name(0)), below(9999) } :
			  (struct position){};
}

static void add_functions(struct profile *profile)
{
	u32 vmlinux = profile_object(profile, intern(VMLINUX), 1);
	u32 objects[] = { vmlinux, NONE, profile_object(profile, intern("ext4"), 1 + below(3)) };

	profile->objects.at[vmlinux].anchor = intern("start_kernel");
	for (u32 i = 2 + below(20); i--;) {
		struct location entry = { objects[below(ARRAY_SIZE(objects))] };
		struct function *function;
		u32 id;

		if (entry.object != NONE)
			entry.offset = below(4) ? 4096 * (s64)i : UNLOCATED;
		if (entry.object == vmlinux && entry.offset != UNLOCATED && below(2))
			entry.offset = -entry.offset;
		id = profile_function(profile, odd_name(i), entry);
		function = &profile->functions.at[id];
		if (entry.object == NONE || below(2))
			continue;
		function->defined = any_position();
		function->traits = FUNCTION_RESOLVED | below(2) * FUNCTION_HOOKABLE |
				   below(2) * FUNCTION_RETURNS;
	}
}

static u32 any_site(struct profile *profile, u32 function)
{
	bool is_inside = profile->functions.at[function].entry.object != NONE;
	u32 id = profile_site(profile, function, is_inside ? 8 * below(4) : 0);
	struct site *site = &profile->sites.at[id];

	if (!is_inside || site->nr_frames || below(2))
		return id;
	site->kind = 1 + below(NR_SITE_KINDS - 1);
	site->is_jump = below(2);
	site->target = site->kind == SITE_DIRECT ? below(profile->functions.nr) : NONE;
	site->first_frame = profile->frames.nr;
	site->nr_frames = 1 + below(3);
	for (u32 i = 0; i < site->nr_frames; i++)
		vec_push(&profile->frames, { odd_name(i), any_position(), any_position() });
	return id;
}

static void add_call(struct profile *profile, bool with_chains, u64 now)
{
	struct edge edge = { any_site(profile, below(profile->functions.nr)),
			     below(profile->functions.nr), below(3) * 100, below(KMAG_NR_CONTEXTS),
			     any_count() };
	u32 id = profile_add_edge(profile, edge), parent = below(profile->chains.nr + 1) - 1, chain;

	if (profile->interval_ns) {
		vec_push(&profile->intervals, { now, now + 1000, profile->interval_counts.nr, 1 });
		vec_push(&profile->interval_counts, { id, edge.calls });
	}
	if (!with_chains)
		return;
	chain = profile_add_chain(profile,
				  (struct chain){ parent, edge.site, edge.callee, edge.context,
						  64 + below(999), below(64), any_count() });
	profile_count_chain(profile, (struct chain_count){ chain, edge.cpu, edge.calls });
	if (!below(8))
		vec_push(&profile->handoffs, { KMAG_HANDOFF_WORK, chain, edge.site, edge.callee,
					       NONE, edge.context, edge.cpu, any_count() });
}

static void make_calls(struct profile *profile)
{
	bool with_chains = below(2);

	add_functions(profile);
	profile->interval_ns = 1000ULL * below(2);
	profile->duration_ns = any_count();
	profile->scope = below(2) ? internf("the task %s", odd_name(0)) : NULL;
	for (u32 i = 1 + below(60); i--;)
		add_call(profile, with_chains, 1000ULL * i);
	for (u32 i = below(3); i--;) {
		profile_add_drop(profile, (struct drop){ i, any_count() });
		vec_push(&profile->warnings, internf("mind %s", odd_name(i)));
	}
}

/* Folded stacks have no CPUs or periods; names that would need escapes are tested apart. */
static void make_samples(struct profile *profile, bool for_folded)
{
	static const char *const outsiders[] = { "main", "operator new(unsigned long)", "a.b.c 12",
						 "[unknown]", "caf\xc3\xa9" };
	struct import import = { .profile = profile };

	for (u32 i = 1 + below(40); i--;) {
		struct chain_count count = { .cpu = UNKNOWN_CPU, .calls = any_count() };

		for (u32 depth = 1 + below(8); depth--;) {
			const char *name = internf("f%u", below(6));
			struct span span = { name, strlen(name) };

			stack_push(&import, (struct stack_frame){
						    import_function(&import, span, SPAN("")) });
		}
		for (u32 depth = below(3); depth--;) {
			const char *name = outsiders[below(ARRAY_SIZE(outsiders))];
			struct span span = { name, strlen(name) };

			stack_push(&import,
				   (struct stack_frame){ import_non_kernel(&import, span) });
		}
		if (!for_folded)
			count = (struct chain_count){ NONE, below(4), count.calls, any_count() };
		assert_int_equal(stack_count(&import, SPAN("folded stacks"), count), 0);
	}
	assert_int_equal(stacks_finish(&import, ""), 0);
	import_free(&import);
}

/* The spell_*() functions print a profile without using kmag's writers, and without indices. */
static const char *spell_position(struct position position)
{
	return internf("%s:%u", position.file ?: "(none)", position.line);
}

static const char *spell_function(const struct profile *profile, u32 id)
{
	const struct function *function = &profile->functions.at[id];
	const struct object *object = function_object(profile, function);

	return internf("%s in %s %u at %" PRId64 " from %s traits %u", function->name,
		       object ? object->name : "(none)", object ? object->generation : 0,
		       function->entry.offset, spell_position(function->defined), function->traits);
}

static const char *spell_pair(const struct profile *profile, u32 id, u32 callee, u32 context)
{
	const struct site *site = &profile->sites.at[id];
	const char *text =
		internf("%s +%u kind %u %u to %s", spell_function(profile, site->function),
			site->offset, site->kind, site->is_jump,
			site->target == NONE ? "" : spell_function(profile, site->target));

	for (u32 i = 0; i < site->nr_frames; i++) {
		const struct frame *frame = &profile->frames.at[site->first_frame + i];

		text = internf("%s (%s %s %s)", text, frame->name, spell_position(frame->defined),
			       spell_position(frame->at));
	}
	return internf("%s calls %s in %u", text, spell_function(profile, callee), context);
}

static const char *spell_edge(const struct profile *profile, u32 id)
{
	struct edge edge = profile_edge(profile, id);

	return internf("%s on %u", spell_pair(profile, edge.site, edge.callee, edge.context),
		       edge.cpu);
}

static const char *spell_chain(const struct profile *profile, u32 id)
{
	const struct chain *chain = id == NONE ? NULL : &profile->chains.at[id];

	if (!chain)
		return "";
	return internf("%s / %s stack %u %u ns %" PRIu64, spell_chain(profile, chain->parent),
		       spell_pair(profile, chain->site, chain->callee, chain->context),
		       chain->stack, chain->gap, chain->ns);
}

static int text_cmp(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static string_list spell(const struct profile *p)
{
	string_list facts = {};

	vec_push(&facts, internf("%s %s %" PRIu64 " %" PRIu64, p->event ?: "", p->scope ?: "",
				 p->duration_ns, p->interval_ns));
	vec_push(&facts, join(&p->warnings, ", "));
	vec_for_each(edge, &p->edges)
		vec_push(&facts, internf("%" PRIu64 " of %s", edge->calls,
					 spell_edge(p, edge - p->edges.at)));
	for_each_chain_count(count, p)
		vec_push(&facts, internf("%" PRIu64 " for %" PRIu64 " on %u %s", count->calls,
					 count->period, count->cpu, spell_chain(p, count->chain)));
	vec_for_each(h, &p->handoffs)
		vec_push(&facts, internf("%" PRIu64 " hand-offs on %u %s by %s", h->count, h->cpu,
					 spell_chain(p, h->chain),
					 spell_pair(p, h->site, h->target, h->context)));
	vec_for_each(interval, &p->intervals) {
		const struct interval_count *count = &p->interval_counts.at[interval->first_count];

		vec_push(&facts, internf("%" PRIu64 "..%" PRIu64 " %u: %" PRIu64 " of %s",
					 interval->from_ns, interval->to_ns, interval->nr_counts,
					 count->calls, spell_edge(p, count->edge)));
	}
	vec_for_each(drop, &p->drops)
		vec_push(&facts, internf("%" PRIu64 " dropped on %u", drop->calls, drop->cpu));
	vec_sort(&facts, text_cmp);
	return facts;
}

static void write_without_spool(FILE *out, const struct profile *profile)
{
	write_snapshot(out, profile, NULL);
}

static void write_folded(FILE *out, const struct profile *profile)
{
	struct selection all = {};
	struct graph_view view;
	struct graph graph;
	struct costs costs;

	graph_build(&graph, profile, &all, 0);
	graph_view_init(&view, &graph, &all, NULL);
	assert_false(view.is_empty);
	costs_compose(&costs, &view);
	render_folded(out, &costs);
	costs_free(&costs);
	graph_view_free(&view);
	graph_free(&graph);
}

/* Frees @profile. */
static void check(long seed, struct profile *profile, void (*write)(FILE *, const struct profile *))
{
	FILE *file = fdopen(memfd_create("export", 0), "w");
	struct profile again = {};
	string_list before, after;

	write(file, profile);
	assert_int_equal(fflush(file), 0);
	if (read_profile(internf("/proc/self/fd/%d", fileno(file)), &(struct read_options){},
			 &again))
		assert_string_equal(internf("seed %ld: %s", seed, last_error()), "");
	before = spell(profile);
	after = spell(&again);
	for (u32 i = 0; i < MIN(before.nr, after.nr); i++)
		if (before.at[i] != after.at[i])
			assert_string_equal(internf("seed %ld: %s", seed, after.at[i]),
					    before.at[i]);
	assert_int_equal(after.nr, before.nr);

	vec_free(&before);
	vec_free(&after);
	profile_free(&again);
	profile_free(profile);
	fclose(file);
}

static void calls_survive_a_snapshot(void **state)
{
	for (long seed = 1; seed <= NR_SEEDS; seed++) {
		struct profile profile = {};

		srand48(seed);
		make_calls(&profile);
		check(seed, &profile, write_without_spool);
	}
}

static void samples_survive_a_snapshot_and_folding(void **state)
{
	for (long seed = 1; seed <= NR_SEEDS; seed++) {
		struct profile profile = {};
		bool folds = seed % 2;

		srand48(seed);
		make_samples(&profile, folds);
		check(seed, &profile, folds ? write_folded : write_without_spool);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(calls_survive_a_snapshot),
		cmocka_unit_test(samples_survive_a_snapshot_and_folding),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
