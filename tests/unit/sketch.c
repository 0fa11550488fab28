// SPDX-License-Identifier: GPL-2.0-only
#include <assert.h>

#include "sketch.h"

#include "graph/build.h"
#include "graph/empty-view.h"
#include "util/intern.h"
#include "util/text.h"

struct sketcher {
	struct profile *profile;
	struct keymap functions, calls;
	u32 last_chain;
	bool has_chains, lacks_offsets;
};

/* The caller frees the list. */
static string_list split(const char *text, const char *separators)
{
	string_list parts = {};

	while (*(text += strspn(text, separators))) {
		size_t len = strcspn(text, separators);

		vec_push(&parts, intern_len(text, len));
		text += len;
	}
	return parts;
}

static u64 number(const char *text)
{
	u64 value;

	if (!parse_u64(text, 10, &value))
		abort();
	return value;
}

static u32 context_named(const char *name)
{
	for (u32 i = 0; i < KMAG_NR_CONTEXTS; i++)
		if (streq(name, kmag_context_name(i)))
			return i;
	return NONE;
}

static u32 function_named(struct sketcher *s, const char *name)
{
	u32 id = keymap_add(&s->functions, KEY(KEY_PTR(name)));
	struct location entry = { profile_object(s->profile, intern(VMLINUX), 1), false,
				  4096LL * id };

	if (id == s->profile->functions.nr) {
		profile_function(s->profile, name, entry);
		s->profile->functions.at[id].defined.file = intern("init/main.c");
		s->profile->functions.at[id].traits = FUNCTION_RESOLVED | FUNCTION_HOOKABLE |
						      FUNCTION_RETURNS;
	}
	return id;
}

static void describe_function(struct sketcher *s, u32 id, const char *word)
{
	struct function *function = &s->profile->functions.at[id];
	const char *rest;

	if (streq(word, "noreturn")) {
		function->traits &= ~FUNCTION_RETURNS;
	} else if (streq(word, "notrace")) {
		function->traits &= ~FUNCTION_HOOKABLE;
	} else if (streq(word, "nodebug")) {
		function->traits = 0;
		function->defined.file = NULL;
	} else if ((rest = skip_prefix(word, "in:"))) {
		function->defined.file = *rest ? intern(rest) : NULL;
	} else {
		rest = skip_prefix(word, "of:");
		assert(rest);
		function->entry.object = *rest ? profile_object(s->profile, intern(rest), 1) : NONE;
	}
}

/* A function has one call site for each target, but a new site for each jump in the sketch. */
static u32 add_site(struct sketcher *s, const char *from, const char *to, bool is_jump)
{
	struct key key = KEY(KEY_PTR(from), KEY_PTR(to), is_jump ? 1 + s->profile->sites.nr : 0);
	u32 offset = 1 + keymap_add(&s->calls, key);
	u32 id = profile_site(s->profile, function_named(s, from), s->lacks_offsets ? 0 : offset);
	struct site *site = &s->profile->sites.at[id];

	site->is_jump = is_jump;
	site->kind = *to == '*' ? SITE_INDIRECT : *to == '$' ? SITE_STATIC : SITE_DIRECT;
	if (*to == '?')
		site->kind = SITE_UNKNOWN;
	site->target = strchr("*$?-", *to) ? NONE : function_named(s, to);
	return id;
}

static void add_edge(struct sketcher *s, struct edge edge)
{
	struct profile *profile = s->profile;
	u32 id = profile_add_edge(profile, edge);

	if (!profile->intervals.nr)
		return;
	vec_push(&profile->interval_counts, { id, edge.calls });
	profile->intervals.at[profile->intervals.nr - 1].nr_counts++;
}

/*
 * Counts @edge at the end of @path, and returns its chain. A callee of NONE stands for the path's
 * last function.
 */
static u32 add_path(struct sketcher *s, const char *path, struct edge edge)
{
	string_list names = split(path, ">");
	u32 callee = edge.callee, chain = NONE;

	for (u32 i = 1; i < names.nr; i++) {
		bool is_last = i + 1 == names.nr;

		edge.site = add_site(s, names.at[i - 1], names.at[i], false);
		edge.callee = is_last && callee != NONE ? callee :
							  s->profile->sites.at[edge.site].target;
		if (is_last || s->profile->event)
			add_edge(s, edge);
		if (s->has_chains)
			chain = profile_add_chain(s->profile,
						  (struct chain){ chain, edge.site, edge.callee,
								  edge.context });
	}
	if (chain != NONE)
		profile_count_chain(s->profile,
				    (struct chain_count){ chain, edge.cpu, edge.calls });
	vec_free(&names);
	return chain;
}

static void add_handoff(struct sketcher *s, const char *path, const char *word, u64 count)
{
	const struct edge no_calls = { .callee = NONE };
	const char *sleeper = skip_prefix(word, "wakes:");
	struct handoff handoff = {
		.kind = sleeper ? KMAG_HANDOFF_WAKEUP : KMAG_HANDOFF_WORK,
		.chain = add_path(s, path, no_calls),
		.target = function_named(s, intern(1 + strrchr(word, sleeper ? '>' : ':'))),
		.sleeper = sleeper ? add_path(s, sleeper, no_calls) : NONE,
		.count = count,
	};

	vec_push(&s->profile->handoffs, handoff);
}

/* @place has the CPU and the context that the statement has named so far. */
static void describe_call(struct sketcher *s, const char *path, const char *word,
			  struct edge *place)
{
	const char *equals = strchr(word, '='), *cpu = skip_prefix(word, "cpu");
	const char *name = equals ? intern_len(word, equals - word) : NULL;

	if (cpu) {
		place->cpu = number(cpu);
	} else if (skip_prefix(word, "ns:")) {
		assert(s->last_chain < s->profile->chains.nr && s->profile->chains.at);
		s->profile->chains.at[s->last_chain].ns = number(word + strlen("ns:"));
	} else if (context_named(word) != NONE) {
		place->context = context_named(word);
	} else if (name && strchr(name, ':')) {
		add_handoff(s, path, name, number(equals + 1));
	} else {
		place->callee = name ? function_named(s, name) : NONE;
		place->calls = number(equals ? equals + 1 : word);
		s->last_chain = add_path(s, path, *place);
	}
}

static void describe_recording(struct sketcher *s, const string_list *words)
{
	struct profile *profile = s->profile;
	const char *word = words->at[0];

	if (streq(word, "#partial")) {
		vec_push(&profile->hooked, intern("functions some*"));
	} else if (streq(word, "#dropped")) {
		profile_add_drop(profile, (struct drop){ .calls = 1 });
	} else if (streq(word, "#imported")) {
		profile->tracer = intern("ftrace");
	} else if (streq(word, "#sampled")) {
		profile->event = intern("cycles");
	} else if (streq(word, "#no-offsets")) {
		s->lacks_offsets = true;
	} else if (streq(word, "#chains")) {
		s->has_chains = true;
	} else {
		assert(streq(word, "#interval") && words->nr == 3);
		profile->duration_ns = number(words->at[2]) * NSEC_PER_MSEC;
		vec_push(&profile->intervals,
			 { number(words->at[1]) * NSEC_PER_MSEC, profile->duration_ns,
			   profile->interval_counts.nr });
	}
}

static void add_statement(struct sketcher *s, const string_list *words)
{
	const char *subject = words->at[0], *jump = strchr(subject, '~');
	struct edge place = {};

	if (*subject == '#')
		describe_recording(s, words);
	else if (jump)
		add_site(s, intern_len(subject, jump - subject), intern(jump + 1), true);
	else if (strchr(subject, '>'))
		for (u32 i = 1; i < words->nr; i++)
			describe_call(s, subject, words->at[i], &place);
	else
		for (u32 i = 1; i < words->nr; i++)
			describe_function(s, function_named(s, subject), words->at[i]);
}

void sketch_profile(struct profile *profile, const char *sketch)
{
	string_list statements = split(sketch, ";");
	struct sketcher s = { profile };

	*profile = (struct profile){};
	vec_for_each(statement, &statements) {
		string_list words = split(*statement, " ");

		if (words.nr)
			add_statement(&s, &words);
		vec_free(&words);
	}
	vec_free(&statements);
	keymap_free(&s.functions);
	keymap_free(&s.calls);
}

static struct time_range time_range(const char *text)
{
	const char *dots = strstr(text, "..");
	struct time_range range = { .to_ns = UINT64_MAX };

	if (!dots || !parse_time(intern_len(text, dots - text), &range.from_ns) ||
	    (dots[2] && !parse_time(dots + 2, &range.to_ns)))
		abort();
	return range;
}

static void set_option(struct selection *selection, const char *option, const char *value)
{
	string_list names = split(value, ",");

	if (streq(option, "--depth"))
		selection->depth = number(value);
	else if (streq(option, "--min-calls"))
		selection->min_calls = number(value);
	else if (streq(option, "--time"))
		selection->time = time_range(value);
	else if (streq(option, "--context"))
		vec_for_each(name, &names)
			selection->contexts |= BIT(context_named(*name) & 31);
	else if (!streq(option, "--cpus") || cpu_set_parse_list(&selection->cpus, value))
		abort();
	vec_free(&names);
}

/* Fails if nothing is selected. The caller closes @scene, also after a failure. */
int scene_open(struct scene *scene, const char *sketch, const char *options)
{
	string_list words = split(options, " ");
	const struct metric *metric = NULL;
	struct selection selection = {};
	const struct {
		const char *option;
		string_list *items;
	} lists[] = {
		{ "--filter", &selection.paths },   { "--function", &selection.functions },
		{ "--module", &selection.modules }, { "--under", &selection.under },
		{ "--above", &selection.above },    { "--hide", &selection.hide },
	};

	for (u32 i = 0; i < words.nr; i++) {
		const char *option = words.at[i];
		size_t list = 0;

		while (list < ARRAY_SIZE(lists) && !streq(option, lists[list].option))
			list++;
		if (streq(option, "--inside"))
			selection.inside = true;
		else if (streq(option, "--indirect"))
			selection.indirect = true;
		else if (++i == words.nr)
			abort();
		else if (streq(option, "--weight"))
			metric = streq(words.at[i], "time") ? &metric_time : NULL;
		else if (list < ARRAY_SIZE(lists))
			*lists[list].items = split(words.at[i], ",");
		else
			set_option(&selection, option, words.at[i]);
	}
	sketch_profile(&scene->profile, sketch);
	scene->selection = selection;
	graph_build(&scene->graph, &scene->profile, &scene->selection,
		    metric ? GRAPH_WEIGHABLE : 0);
	graph_view_init(&scene->view, &scene->graph, &scene->selection, metric);
	vec_free(&words);
	return scene->view.is_empty ? explain_empty_view(&scene->view) : 0;
}

void scene_close(struct scene *scene)
{
	graph_view_free(&scene->view);
	graph_free(&scene->graph);
	vec_free(&scene->selection.paths);
	vec_free(&scene->selection.functions);
	vec_free(&scene->selection.modules);
	vec_free(&scene->selection.under);
	vec_free(&scene->selection.above);
	vec_free(&scene->selection.hide);

	profile_free(&scene->profile);
}

const char *join_items(string_list *items, const char *separator)
{
	const char *text = join(items, separator);

	vec_free(items);
	return text;
}

static int item_cmp(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *sorted_items(const char *text)
{
	string_list items = split(text, ";");

	vec_for_each(item, &items)
		*item += **item == ' ';
	vec_sort(&items, item_cmp);
	return join_items(&items, "; ");
}

/* @nr copies of @format, in which each "%" stands for the copy's number, from 1. */
const char *repeated(const char *format, u32 nr)
{
	string_list pieces = {};

	for (u32 i = 1; i <= nr; i++)
		for (const char *at = format; *at; at++)
			vec_push(&pieces, *at == '%' ? internf("%u", i) : intern_len(at, 1));
	return join_items(&pieces, "");
}
