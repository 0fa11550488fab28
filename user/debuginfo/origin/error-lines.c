// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/machine-code.h"
#include "debuginfo/origin/error-lines.h"
#include "debuginfo/origin/path-search.h"
#include "debuginfo/run-queries.h"
#include "debuginfo/symbol-lookup.h"
#include "model/errno-results.h"
#include "model/error-links.h"
#include "model/hook-filter.h"
#include "util/intern.h"

/* More candidates than this are of less use than the last call before the error. */
#define MAX_LINES 8
/* Searches with values, for the failures of one function that made the same calls. */
#define MAX_SEARCHES 64
/* The machine takes a struct that an argument points to for a far part of the stack. */
#define STRUCT_OFFSET (1 << 20)

/* A call in which an error arose. */
struct error_source {
	u32 call, error;
	index_list callees;
	u32 answer; /* among the finder's, or NONE */
};

/* Equal failures share one search. */
struct answer {
	address_list decisions;
	VEC(struct error_line) lines;
	u32 nr_refinements; /* searches that were made with values, since this one was not exact */
};

struct line_finder {
	struct profile *profile;
	struct debug_file *file;
	patched_jump_list jumps;
	struct keymap traced, refused; /* the names of the points for calls */
	struct keymap parts, answer_ids;
	VEC(struct answer) answers;
};

typedef VEC(struct error_source) source_list;

static source_list find_sources(const struct profile *profile)
{
	const struct trace *trace = &profile->trace;
	__autofree struct error_link *links = link_errors(profile);
	__autofree u32 *source_of = xcalloc(trace->calls.nr, sizeof(*source_of));
	source_list sources = {};

	for (u32 i = 0; i < trace->calls.nr; i++) {
		const struct traced_call *call = &trace->calls.at[i];
		u32 caller = call_caller(trace, call);

		source_of[i] = links[i].error && links[i].source == NONE ? sources.nr : NONE;
		if (source_of[i] != NONE)
			vec_push(&sources, { i, links[i].error, .answer = NONE });
		if (caller != NONE && source_of[caller] < sources.nr && !call_is_hit(trace, call))
			vec_push(&sources.at[source_of[caller]].callees, i);
	}
	return sources;
}

static bool is_traced(void *context, const char *name, const struct elf_symbol *symbol)
{
	const struct line_finder *finder = context;
	const struct profile *profile = finder->profile;
	struct key key = KEY(KEY_PTR(intern(name)));

	if (profile->dropped || keymap_find(&finder->refused, key) != NONE ||
	    (symbol && !code_is_hookable(finder->file, symbol)))
		return false;
	return keymap_find(&finder->traced, key) != NONE ||
	       (profile->trace.is_whole && symbol && !profile_may_exclude(profile, name));
}

static struct word word_of(const struct trace *trace, const struct traced_call *call,
			   const struct variable *variable)
{
	struct captured value = call_value(trace, call, variable);

	if (value.kind == VALUE_NUMBER)
		return number_word(value.number, variable->type.bits, true);
	if (value.kind == VALUE_OBJECT || value.kind == VALUE_SYMBOL)
		return (struct word){ .kind = WORD_POINTER, .is_observed = true };
	return (struct word){};
}

/* Sets the arguments that lie in a register, or as a system call's do, where a register points. */
static void set_arguments(struct machine *machine, const struct trace *trace,
			  const struct traced_call *call)
{
	for_each_variable(variable, trace, call_point(trace, call)) {
		const struct kmag_op *ops = variable->nr_ops ? &trace->ops.at[variable->first_op] :
							       NULL;
		struct word word = word_of(trace, call, variable);

		if (!ops || is_result(variable) || variable->role == ROLE_NAME ||
		    ops->code != KMAG_OP_REGISTER || ops->arg >= MACHINE_REGISTERS ||
		    ops->arg == STACK_REGISTER)
			continue;
		if (variable->nr_ops == 1) {
			machine->registers[ops->arg] = word;
		} else if (variable->nr_ops == 3 && ops[1].code == KMAG_OP_ADD &&
			   ops[2].code == KMAG_OP_LOAD) {
			machine->registers[ops->arg] =
				(struct word){ STRUCT_OFFSET, .kind = WORD_STACK };
			machine_store(machine, STRUCT_OFFSET + (uint16_t)ops[1].arg,
				      variable->type.bits, word);
		}
	}
}

/* The body of a system call gets the arguments of its entry point in registers. */
static void pass_arguments(struct machine *machine, const struct trace *trace,
			   const struct traced_call *call)
{
	u32 nr = 0;

	for_each_variable(variable, trace, call_point(trace, call))
		if (!is_result(variable) && variable->role != ROLE_NAME && nr < SYSCALL_ARGUMENTS)
			machine->registers[arch_x86_64.argument_registers[nr++]] =
				word_of(trace, call, variable);
}

/* Returns the body of the system call at @point, if that is a function of its own; or NULL. */
static const struct elf_symbol *syscall_body(struct debug_file *file, const struct point *point,
					     u64 entry)
{
	const char *name = skip_prefix(point->name, arch_x86_64.syscall_prefix);
	const struct elf_symbol *body =
		name ? debug_file_symbol_near(file, internf(SYSCALL_BODY "%s", name), entry) : NULL;

	return body && body->address != entry ? body : NULL;
}

/* Adds the calls that the function made itself, and not through a function that was not traced. */
static void add_calls(struct failed_call *failed, const struct profile *profile,
		      const struct error_source *source, bool with_values)
{
	const struct trace *trace = &profile->trace;
	u32 object =
		profile->functions.at[call_point(trace, &trace->calls.at[source->call])->function]
			.entry.object;

	vec_for_each(id, &source->callees) {
		const struct traced_call *call = &trace->calls.at[*id];
		const struct site *site = &profile->sites.at[trace->origins.at[call->origin].site];
		const struct variable *result = point_result(trace, call_point(trace, call));
		struct location entry = profile->functions.at[site->function].entry;
		struct seen_call seen = {};

		if (entry.object != object || call->origin == trace->calls.at[source->call].origin)
			continue;
		seen.return_address = debug_file_address(failed->file, entry) + site->offset;
		if (with_values && result && result->role == ROLE_RESULT)
			seen.result = word_of(trace, call, result);
		if (failed_call_has(failed, seen.return_address - 1))
			vec_push(&failed->calls, seen);
	}
}

static u32 add_word(struct keymap *parts, u32 id, u64 place, struct word word)
{
	return keymap_add(parts, KEY(KEY_PAIR(id, word.kind), place, word.value));
}

/* Returns a number that is the same for calls of which the same is known. */
static u32 identify(struct keymap *parts, const struct failed_call *failed)
{
	u32 id =
		keymap_add(parts, KEY(KEY_PAIR(NONE, 0), failed->parts[0]->address, failed->error));

	for (int i = 0; i < MACHINE_REGISTERS; i++)
		id = add_word(parts, id, 0, failed->entry.registers[i]);
	for (int i = 0; i < MACHINE_SLOTS && failed->entry.slots[i].word.kind; i++)
		id = add_word(parts, id, failed->entry.slots[i].offset,
			      failed->entry.slots[i].word);
	vec_for_each(seen, &failed->calls)
		id = add_word(parts, id, seen->return_address, seen->result);
	return id;
}

/* Returns the answer for @source, or NONE if there is none yet and @may_search is false. */
static u32 find_answer(struct line_finder *finder, const struct error_source *source,
		       bool with_values, bool may_search)
{
	const struct profile *profile = finder->profile;
	const struct traced_call *call = &profile->trace.calls.at[source->call];
	const struct point *point = call_point(&profile->trace, call);
	u64 entry = debug_file_address(finder->file, profile->functions.at[point->function].entry);
	const struct elf_symbol *body = syscall_body(finder->file, point, entry);
	struct failed_call failed = {
		finder->file,
		&finder->jumps,
		{ body ?: debug_file_symbol_at(finder->file, entry) },
		source->error,
		.is_traced = is_traced,
		.context = finder,
		.sees_indirect_calls = profile->trace.is_whole && !profile->dropped &&
				       !profile_may_exclude(profile, NULL),
	};
	struct key key;
	u32 id;

	if (!failed.parts[0] || (!body && failed.parts[0]->address != entry))
		return NONE;
	failed.parts[1] = debug_file_symbol_near(finder->file,
						 internf("%s.cold", failed.parts[0]->name), entry);
	machine_init(&failed.entry);
	if (with_values)
		(body ? pass_arguments : set_arguments)(&failed.entry, &profile->trace, call);
	add_calls(&failed, profile, source, with_values);

	key = KEY(identify(&finder->parts, &failed));
	id = keymap_find(&finder->answer_ids, key);
	if (id == NONE && may_search) {
		id = keymap_add(&finder->answer_ids, key);
		vec_push(&finder->answers, { find_decisions(&failed) });
		vec_sort(&finder->answers.at[id].decisions, u64_cmp);
	}
	vec_free(&failed.calls);
	return id;
}

/* The calls alone often leave one place, and then one search serves all values. */
static u32 answer_for(struct line_finder *finder, const struct error_source *source)
{
	u32 rough = find_answer(finder, source, false, true), nr = finder->answers.nr, exact;
	const address_list *decisions = rough == NONE ? NULL : &finder->answers.at[rough].decisions;

	if (!decisions || (decisions->nr && decisions->at[0] == decisions->at[decisions->nr - 1]))
		return rough;
	exact = find_answer(finder, source, true,
			    finder->answers.at[rough].nr_refinements < MAX_SEARCHES);
	finder->answers.at[rough].nr_refinements += finder->answers.nr - nr;
	return exact == NONE ? rough : exact;
}

/* A test in a header's function, such as IS_ERR(), counts for the line that uses it. */
static void add_line(struct answer *answer, const struct dwarf_query *query)
{
	const struct frame *frame = query->frames.at;

	vec_for_each(inner, &query->frames)
		if (inner->at.file && has_suffix(inner->at.file, ".c"))
			frame = inner;
	if (!query->frames.nr || !frame->at.line)
		return;
	vec_for_each(line, &answer->lines)
		if (line->at.file == frame->at.file && line->at.line == frame->at.line)
			return;
	vec_push(&answer->lines, { 0, frame->name, frame->at });
}

static void look_up_lines(struct line_finder *finder)
{
	__cleanup(queries_free) query_list queries = {};

	vec_for_each(answer, &finder->answers)
		vec_for_each(address, &answer->decisions)
			if (address == answer->decisions.at || *address != address[-1])
				vec_push(&queries,
					 { *address, answer - finder->answers.at, QUERY_SITE });
	run_queries(finder->file, &queries);
	vec_for_each(query, &queries)
		if (query->id < finder->answers.nr)
			add_line(&finder->answers.at[query->id], query);
}

static void finder_release(struct line_finder *finder)
{
	vec_for_each(answer, &finder->answers) {
		vec_free(&answer->decisions);
		vec_free(&answer->lines);
	}
	vec_free(&finder->answers);
	vec_free(&finder->jumps);
	keymap_free(&finder->traced);
	keymap_free(&finder->refused);
	keymap_free(&finder->parts);
	keymap_free(&finder->answer_ids);
}

static void add_lines_in(struct profile *profile, u32 object, struct debug_file *file,
			 source_list *sources)
{
	__cleanup(finder_release) struct line_finder finder = { profile, file };
	struct trace *trace = &profile->trace;
	__autofree index_list own = {};

	vec_for_each(source, sources)
		if (profile->functions
				    .at[call_point(trace, &trace->calls.at[source->call])->function]
				    .entry.object == object &&
		    !first_error_line(trace, source->call))
			vec_push(&own, source - sources->at);
	if (!own.nr)
		return;
	finder.jumps = read_patched_jumps(file);
	vec_for_each(point, &trace->points)
		if (point->type == KMAG_POINT_CALL)
			keymap_add(point->refused ? &finder.refused : &finder.traced,
				   KEY(KEY_PTR(profile->functions.at[point->function].name)));
	vec_for_each(id, &own)
		sources->at[*id].answer = answer_for(&finder, &sources->at[*id]);
	look_up_lines(&finder);
	vec_for_each(id, &own) {
		const struct error_source *source = &sources->at[*id];

		if (source->answer >= finder.answers.nr ||
		    finder.answers.at[source->answer].lines.nr > MAX_LINES)
			continue;
		vec_for_each(line, &finder.answers.at[source->answer].lines)
			vec_push(&trace->error_lines, { source->call, line->function, line->at });
	}
}

static int line_cmp(const void *left, const void *right)
{
	const struct error_line *a = left, *b = right;

	return CMP(a->call, b->call) ?:
		       strcmp(a->at.file ?: "", b->at.file ?: "") ?:
		       CMP(a->at.line, b->at.line);
}

void add_error_lines(struct profile *profile, struct debug_file *const *files)
{
	source_list sources = profile->tracer ? (source_list){} : find_sources(profile);

	for (u32 i = 0; sources.nr && i < profile->objects.nr; i++) {
		if (!files[i] || !files[i]->dwarf || files[i]->arch != &arch_x86_64 ||
		    !code_is_available(files[i]))
			continue;
		add_lines_in(profile, i, files[i], &sources);
		vec_sort(&profile->trace.error_lines, line_cmp);
	}
	vec_for_each(source, &sources)
		vec_free(&source->callees);
	vec_free(&sources);
}
