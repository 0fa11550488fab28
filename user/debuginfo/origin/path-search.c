// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/machine-code.h"
#include "debuginfo/origin/path-search.h"
#include "debuginfo/symbol-lookup.h"
#include "util/text.h"

bool failed_call_has(const struct failed_call *call, u64 address)
{
	for (size_t i = 0; i < ARRAY_SIZE(call->parts); i++)
		if (call->parts[i] && address - call->parts[i]->address < call->parts[i]->size)
			return true;
	return false;
}

#ifdef HAVE_ZYDIS

#define MAX_STEPS 1000000 /* for one call, with all searches for other results */
#define MAX_FORKS 20000
/* Beyond this many states at one test, those that hold the error in the same places are merged. */
#define MAX_VARIANTS 24
#define MAX_INSTRUCTION 15

struct path_state {
	u64 pc;
	u64 nr_calls; /* how many of the seen calls lie behind */
	struct machine machine;
	u64 error_set_at; /* the instruction that loaded the error */
};

/* A state just before a test, or before a jump that the kernel may patch in. */
struct fork {
	struct path_state state;
	index_list before; /* the forks that lead here; NONE is the start */
	bool is_queued, is_visited;
};

struct path_end {
	u32 fork; /* the last one, or NONE */
	u64 error_set_at;
};

struct decoded {
	struct bytes code;
	struct instruction instruction;
	struct branch_insn branch;
	u64 patched; /* where a static branch or the fixup of a fault leads, or 0 */
};

struct path_search {
	const struct failed_call *call;
	bool is_free; /* it ignores the trace, and ends at the first result that may not be the error */
	bool has_ended;
	u32 *steps_left;
	VEC(struct fork) forks;
	struct keymap fork_ids, places;
	index_list variants; /* for each of @places */
	index_list queue;
	VEC(struct path_end) ends;
};

static void search_free(struct path_search *search)
{
	vec_for_each(fork, &search->forks)
		vec_free(&fork->before);
	vec_free(&search->forks);
	keymap_free(&search->fork_ids);
	keymap_free(&search->places);
	vec_free(&search->variants);
	vec_free(&search->queue);
	vec_free(&search->ends);
}

static u64 hash_machine(const struct machine *machine)
{
	u64 words[sizeof(*machine) / sizeof(u64)], hash = 0;

	memcpy(words, machine, sizeof(words));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15ULL;
	return hash;
}

static u32 fork_id(struct path_search *search, const struct path_state *state)
{
	u32 place = keymap_add(&search->places, KEY(state->pc, state->nr_calls));
	struct key exact = KEY(place, hash_machine(&state->machine));
	u32 id = keymap_find(&search->fork_ids, exact);

	if (id != NONE)
		return id;
	vec_extend(&search->variants, place + 1);
	if (search->variants.at[place]++ < MAX_VARIANTS)
		return keymap_add(&search->fork_ids, exact);
	return keymap_add(&search->fork_ids,
			  KEY(place, machine_errno_places(&state->machine, search->call->error),
			      true));
}

static void reach_fork(struct path_search *search, const struct path_state *state, u32 from)
{
	u32 id = fork_id(search, state);
	bool is_new = id >= search->forks.nr;
	struct fork *fork;

	if (is_new)
		vec_push(&search->forks, { *state });
	fork = &search->forks.at[id];
	if (!fork->before.nr || fork->before.at[fork->before.nr - 1] != from)
		vec_push(&fork->before, from);
	if ((is_new || machine_merge(&fork->state.machine, &state->machine)) && !fork->is_queued) {
		fork->is_queued = true;
		vec_push(&search->queue, id);
	}
	if (search->forks.nr > MAX_FORKS)
		*search->steps_left = 0;
}

static void reach_end(struct path_search *search, const struct path_state *state, u32 from,
		      struct word result)
{
	bool is_error = word_is_errno(result, search->call->error);

	if (search->is_free)
		search->has_ended |= !is_error;
	else if (state->nr_calls == search->call->calls.nr && is_error)
		vec_push(&search->ends, { from, state->error_set_at });
}

/* The name is "" for an indirect branch. */
static const char *target_name(const struct failed_call *call, const struct branch_insn *branch,
			       const struct elf_symbol **symbol)
{
	*symbol = branch->target && !branch->external ?
			  debug_file_symbol_at(call->file, branch->target) :
			  NULL;
	return branch->external ?: *symbol ? (*symbol)->name : "";
}

/* Would the trace have the call at @code? Through a static pointer, it goes to a paravirtual op. */
static bool would_be_seen(const struct failed_call *call, const u8 *code, const char *name,
			  const struct elf_symbol *symbol)
{
	if (*name && !skip_prefix(name, "__x86_indirect_"))
		return call->is_traced(call->context, name, symbol);
	return call->sees_indirect_calls && !(code[0] == 0xff && code[1] == 0x15);
}

/* Applies a call. Returns false if the path cannot go through it. */
static bool take_call(const struct path_search *search, struct path_state *state,
		      const struct decoded *decoded)
{
	const struct branch_insn *branch = &decoded->branch;
	static const char *const dead_ends[] = { "__stack_chk_fail", "*panic", "make_task_dead" };
	const struct failed_call *call = search->call;
	const struct elf_symbol *symbol;
	const char *name = target_name(call, branch, &symbol);
	struct word result = {};

	if (streq(name, "__fentry__"))
		return true;
	if (matches_any(dead_ends, ARRAY_SIZE(dead_ends), name))
		return false;
	if (!search->is_free && state->nr_calls < call->calls.nr &&
	    call->calls.at[state->nr_calls].return_address == branch->end)
		result = call->calls.at[state->nr_calls++].result;
	else if (!search->is_free && would_be_seen(call, decoded->code.at, name, symbol))
		return false;
	machine_call(&state->machine, result);
	return true;
}

/* Takes a jump. Returns false if that leaves the function. */
static bool take_jump(struct path_search *search, struct path_state *state,
		      const struct branch_insn *branch, u32 from)
{
	const struct elf_symbol *symbol;

	if (!branch->external && failed_call_has(search->call, branch->target)) {
		state->pc = branch->target;
		return true;
	}
	/* Any other is a tail call, whose result is unknown. */
	reach_end(search, state, from,
		  strstr(target_name(search->call, branch, &symbol), "_return_thunk") ?
			  state->machine.registers[RESULT_REGISTER] :
			  (struct word){});
	return false;
}

static bool decode_at(const struct failed_call *call, u64 pc, struct decoded *decoded)
{
	const struct elf_symbol *part =
		call->parts[pc - call->parts[0]->address >= call->parts[0]->size];
	u64 end = part ? MIN(part->address + part->size, pc + MAX_INSTRUCTION) : 0;

	if (!failed_call_has(call, pc) ||
	    !code_read_instruction(call->file, pc, end, &decoded->instruction, &decoded->branch))
		return false;
	decoded->code.at = debug_file_code(call->file, pc, end - pc);
	decoded->code.end = decoded->code.at + (end - pc);
	decoded->patched = patched_jump_from(call->jumps, pc);
	return true;
}

/* Runs one instruction, for a test with the outcome @holds. Returns whether the path goes on. */
static bool step(struct path_search *search, struct path_state *state,
		 const struct decoded *decoded, bool holds, u32 from)
{
	const struct instruction *instruction = &decoded->instruction;
	u32 error = search->call->error;
	bool had_error = machine_errno_places(&state->machine, error);
	u64 pc = state->pc;

	state->pc += instruction->size;
	if (decoded->patched && holds) {
		if (instruction->kind == INSN_OTHER)
			machine_forget_zeros(&state->machine);
		state->pc = decoded->patched;
		return true;
	}
	if (instruction->kind == INSN_RETURN)
		reach_end(search, state, from, state->machine.registers[RESULT_REGISTER]);
	if (instruction->kind == INSN_RETURN || instruction->is_trap)
		return false;
	if (instruction->kind == INSN_CALL)
		return take_call(search, state, decoded);

	machine_execute(&state->machine, decoded->code, holds);
	if (!had_error && machine_errno_places(&state->machine, error))
		state->error_set_at = pc;
	if (instruction->kind == INSN_JUMP &&
	    (instruction->is_conditional ? holds : !decoded->patched))
		return take_jump(search, state, &decoded->branch, from);
	return true;
}

static enum verdict verdict_at(const struct path_state *state, const struct decoded *decoded)
{
	return decoded->patched ? VERDICT_OPEN : machine_test(&state->machine, decoded->code);
}

/* Follows a path up to its next fork, or its end. */
static void run(struct path_search *search, struct path_state *state, u32 from)
{
	struct decoded decoded;

	for (; *search->steps_left && decode_at(search->call, state->pc, &decoded);
	     --*search->steps_left) {
		if (verdict_at(state, &decoded) != VERDICT_NO_TEST) {
			reach_fork(search, state, from);
			return;
		}
		if (!step(search, state, &decoded, false, from))
			return;
	}
}

static void explore(struct path_search *search, struct path_state start)
{
	run(search, &start, NONE);
	while (search->queue.nr && *search->steps_left && !search->has_ended) {
		u32 id = search->queue.at[--search->queue.nr];
		const struct path_state at_fork = search->forks.at[id].state;
		struct decoded decoded;
		enum verdict verdict;

		search->forks.at[id].is_queued = false;
		if (!decode_at(search->call, at_fork.pc, &decoded))
			continue;
		verdict = verdict_at(&at_fork, &decoded);
		for (int holds = VERDICT_FALSE; holds <= VERDICT_TRUE; holds++) {
			struct path_state state = at_fork;

			if ((verdict == VERDICT_OPEN || verdict == holds) &&
			    step(search, &state, &decoded, holds, id))
				run(search, &state, id);
		}
	}
}

/* With other arguments, or other results of its calls, could the function still end otherwise? */
static bool is_undecided(const struct path_search *outer, struct path_state state)
{
	__cleanup(search_free) struct path_search search = { outer->call, true,
							     .steps_left = outer->steps_left };

	state.nr_calls = 0;
	machine_forget_observed(&state.machine);
	explore(&search, state);
	return search.has_ended;
}

/* Walks back from @end, on each path up to the last fork at which the result was undecided. */
static void add_decisions(struct path_search *search, const struct path_end *end,
			  address_list *decisions)
{
	__autofree index_list pending = {};

	vec_push(&pending, end->fork);
	while (pending.nr) {
		u32 id = pending.at[--pending.nr];
		struct fork *fork = id == NONE ? NULL : &search->forks.at[id];

		if (!fork && end->error_set_at)
			vec_push(decisions, end->error_set_at);
		if (!fork || fork->is_visited)
			continue;
		fork->is_visited = true;
		if (is_undecided(search, fork->state))
			vec_push(decisions, fork->state.pc);
		else
			vec_for_each(earlier, &fork->before)
				vec_push(&pending, *earlier);
	}
}

address_list find_decisions(const struct failed_call *call)
{
	u32 steps_left = MAX_STEPS;
	__cleanup(search_free) struct path_search search = { call, .steps_left = &steps_left };
	address_list decisions = {};

	explore(&search, (struct path_state){ call->parts[0]->address, 0, call->entry });
	/* An error that was read from memory, or came from an untraced function, has no such test. */
	vec_for_each(end, &search.ends)
		add_decisions(&search, end, &decisions);
	if (!steps_left)
		vec_free(&decisions);
	return decisions;
}

#else

address_list find_decisions(const struct failed_call *call)
{
	return (address_list){};
}

#endif
