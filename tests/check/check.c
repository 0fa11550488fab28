// SPDX-License-Identifier: GPL-2.0-only
/*
 * Compares the chain of every call with what stack_trace_save() finds.
 *
 * This is linked into kmag.ko in the tests' build, and shares no code with kmag's own use of
 * the unwinder. The parameter "check" has the results.
 */
#include <linux/hash.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include "base/key.h"
#include "chains/chain-slowpath.h"
#include "chains/chain-state.h"
#include "count/active-table.h"
#include "x86/trampoline.h"

#define CPUS 8
#define ENTRIES 192
#define PLACES 65536
#define EXAMPLES 12

enum verdict { AGREES, MISSING, FALSE_FRAME, NO_TRACE, NR_VERDICTS };

/* What is known of the function that holds an address. */
struct place {
	unsigned long address;
	unsigned long start, size;
	bool hooked;
	bool enters; /* it is the entry code of an interrupt or an NMI */
	bool switches_stack; /* it switches to the IRQ stack */
	bool hides_caller; /* it hides the caller of an interrupted function with no frame record */
};

struct scratch {
	unsigned long entries[ENTRIES];
	char symbol[KSYM_SYMBOL_LEN];
};

/* These are not per-CPU variables, since all modules together get only 8 KiB of those. */
static struct scratch scratches[CPUS][2];
static DEFINE_PER_CPU(long, hardirq_credit);
static DEFINE_PER_CPU(long, kthread_credit);
static struct place places[PLACES];
static atomic_long_t verdicts[KMAG_NR_CONTEXTS][NR_VERDICTS];
static atomic_t nr_examples;

static struct example {
	enum verdict verdict;
	unsigned long callee, site, at;
} examples[EXAMPLES];

/* A check takes a hundred times as long as the call. */
static bool check_calls;
module_param(check_calls, bool, 0600);

/* To prove that the check can fail: 1 drops a frame from each chain, and 2 cuts each backtrace. */
static unsigned int check_sabotage;
module_param(check_sabotage, uint, 0600);

#ifdef CONFIG_X86

/* A hooked function starts with a call of a trampoline, kmag's or ftrace's. */
static bool is_hooked(unsigned long start, char *symbol)
{
	const u8 *code = (const u8 *)start;
	unsigned long target;
	s32 offset;

	/* Skip endbr64, or either of the two nops that replace it when it is sealed. */
	if (code[0] == 0xf3 || (code[0] == 0x66 && code[2] == 0x1f) ||
	    (code[0] == 0x0f && code[2] == 0x40))
		code += 4;
	if (code[0] != 0xe8)
		return false;
	memcpy(&offset, code + 1, sizeof(offset));
	target = (unsigned long)code + 5 + offset;
	sprint_symbol_no_offset(symbol, target);
	return str_has_prefix(symbol, "kmag_chain_trampoline") || str_has_prefix(symbol, "0x") ||
	       str_has_prefix(symbol, "ftrace_");
}

static bool enters_kernel(const char *symbol)
{
	return (str_has_prefix(symbol, "asm_") && !str_has_prefix(symbol, "asm_exc_")) ||
	       str_has_prefix(symbol, "end_repeat_nmi");
}

static bool hides_caller(const char *symbol)
{
	return IS_ENABLED(CONFIG_UNWINDER_FRAME_POINTER) && str_has_prefix(symbol, "asm_exc_");
}

#define STACK_SWITCHER "do_softirq"

/* Is the call of @function by @caller on another stack than the one that is in use? */
static bool is_on_other_stack(const struct place *function, const struct place *caller)
{
	return function->switches_stack && !object_is_on_stack(&function);
}

#else

/* A hooked function starts with "mov x9, x30" and a call, perhaps after a "bti c". */
static bool is_hooked(unsigned long start, char *symbol)
{
	u32 words[3], *code = words;

	/* The function may lie in init text, which is freed. */
	if (copy_from_kernel_nofault(words, (void *)start, sizeof(words)))
		return false;
	code += code[0] == 0xd503245f;
	return code[0] == 0xaa1e03e9 && code[1] >> 26 == 0x25;
}

static bool enters_kernel(const char *symbol)
{
	return str_has_prefix(symbol, "el1h_64_irq+") || str_has_prefix(symbol, "el1h_64_fiq+");
}

static bool hides_caller(const char *symbol)
{
	return str_has_prefix(symbol, "el1h_64_sync+");
}

#define STACK_SWITCHER "call_on_irq_stack"

static bool is_on_other_stack(const struct place *function, const struct place *caller)
{
	return caller->switches_stack;
}

#endif

static struct place place_of(unsigned long address, char *symbol)
{
	unsigned int i = hash_long(address, ilog2(PLACES));
	struct place place = {};
	unsigned long offset;
	char *plus;

	/* Pairs with the smp_store_release() below. */
	for (; (offset = smp_load_acquire(&places[i].address)); i = (i + 1) % PLACES)
		if (offset == address)
			return places[i];

	sprint_symbol(symbol, address);
	plus = strrchr(symbol, '+');
	if (plus && sscanf(plus + 1, "%lx/%lx", &offset, &place.size) == 2) {
		place.start = address - offset;
		place.enters = enters_kernel(symbol);
		place.hides_caller = hides_caller(symbol);
		place.switches_stack = str_has_prefix(symbol, STACK_SWITCHER);
		place.hooked = !str_has_prefix(symbol, "bpf_prog") &&
			       is_hooked(place.start, symbol);
	}
	if (!cmpxchg(&places[i].address, 0, 1)) {
		place.address = 1;
		places[i] = place;
		/* Publish the address last, so that a reader that matches it finds the rest. */
		smp_store_release(&places[i].address, address);
	}
	return place;
}

/* Compare a chain with a backtrace. entries[0] is the call's site, and @node is its parent. */
static enum verdict compare(const struct kmag_tree *tree, u32 node, const unsigned long *entries,
			    unsigned int nr, char *symbol, unsigned long *at)
{
	struct place function = {}, caller = place_of(entries[0] - 1, symbol);
	unsigned int i;

	for (i = 1; i < nr; i++) {
		const struct kmag_link *link = &tree->links[node];
		bool may_be_leaf = function.hides_caller;

		function = caller;
		caller = place_of(entries[i] - 1, symbol);
		*at = entries[i - 1];
		if (function.enters || is_on_other_stack(&function, &caller))
			break;
		/* The unwinder goes from a leaf straight to its caller's return address. */
		if (may_be_leaf && !kmag_node_is_root(node) &&
		    kmag_key_site(link->key) != entries[i] &&
		    kmag_key_callee(link->key) - function.start < function.size) {
			function = place_of(kmag_key_site(link->key) - 1, symbol);
			node = link->parent;
			link = &tree->links[node];
		}
		if (kmag_node_is_root(node) || kmag_key_site(link->key) != entries[i]) {
			if (function.hooked)
				return MISSING;
			continue;
		}
		/*
		 * The node must be of this function, unless its callee jumped to an unhooked
		 * one.
		 */
		if (function.hooked && kmag_key_callee(link->key) - function.start >= function.size)
			return FALSE_FRAME;
		node = link->parent;
	}
	*at = kmag_key_callee(tree->links[node].key);
	return kmag_node_is_root(node) ? AGREES : FALSE_FRAME;
}

static enum verdict judge(const struct kmag_tree *tree, u32 node, unsigned long site,
			  unsigned long *at)
{
	struct scratch *scratch = &scratches[raw_smp_processor_id()][!!in_nmi()];
	unsigned int nr = stack_trace_save(scratch->entries, ENTRIES, 0), i = 0;
	u32 parent = tree->links[node].parent;

	while (i < nr && scratch->entries[i] != site)
		i++;
	if (i == nr)
		return NO_TRACE;
	if (check_sabotage == 1)
		parent = tree->links[parent].parent;
	if (check_sabotage == 2)
		nr = min(nr, i + 2);
	return compare(tree, parent, scratch->entries + i, nr - i, scratch->symbol, at);
}

static bool spend(long __percpu *credit, long price)
{
	if (this_cpu_read(*credit) < price)
		return false;
	this_cpu_sub(*credit, price);
	return true;
}

/*
 * Limit the checks outside the workload. Under emulation, checking all the calls of one timer
 * tick takes longer than the tick's period, and the workload would never run again. So kernel
 * threads get no more checks than the workload has had, and hard interrupts get one for every
 * four of the others.
 */
static bool has_time_for(enum kmag_context context)
{
	if (context == KMAG_HARDIRQ)
		return spend(&hardirq_credit, 4);
	if (!(current->flags & PF_KTHREAD))
		this_cpu_inc(kthread_credit);
	else if (!spend(&kthread_credit, 1))
		return false;
	this_cpu_inc(hardirq_credit);
	return true;
}

static void check(u32 node, unsigned long site)
{
	const struct kmag_tree *tree = &raw_cpu_read(kmag_this_chain_cpu)->chains->tree;
	enum kmag_context context = kmag_context_now();
	enum verdict verdict = NO_TRACE;
	struct kmag_table *table;
	unsigned long at = 0;

	if (!has_time_for(context))
		return;
	if (rcu_is_watching() && raw_smp_processor_id() < CPUS) {
		table = raw_cpu_xchg(kmag_active_table[context], NULL);
		verdict = judge(tree, node, site, &at);
		raw_cpu_write(kmag_active_table[context], table);
	}
	atomic_long_inc(&verdicts[context][verdict]);
	if (verdict == MISSING || verdict == FALSE_FRAME)
		examples[(unsigned int)atomic_inc_return(&nr_examples) % EXAMPLES] =
			(struct example){ verdict, kmag_key_callee(tree->links[node].key), site,
					  at };
}

void kmag_check(u32 node, unsigned long site)
{
	unsigned long flags;

	if (!READ_ONCE(check_calls) || kmag_node_is_outside(node))
		return;
	raw_local_irq_save(flags);
	check(node, site);
	raw_local_irq_restore(flags);
}

#ifdef CONFIG_X86

void kmag_check_trampoline(const struct kmag_trampoline_regs *regs, u32 node)
{
	kmag_check(node, regs->site);
}

#endif

static int check_get(char *out, const struct kernel_param *param)
{
	int i, len = sysfs_emit(out, "context agrees missing false no-trace\n");

	for (i = 0; i < KMAG_NR_CONTEXTS; i++)
		len += sysfs_emit_at(out, len, "%s %ld %ld %ld %ld\n", kmag_context_name(i),
				     atomic_long_xchg(&verdicts[i][AGREES], 0),
				     atomic_long_xchg(&verdicts[i][MISSING], 0),
				     atomic_long_xchg(&verdicts[i][FALSE_FRAME], 0),
				     atomic_long_xchg(&verdicts[i][NO_TRACE], 0));
	for (i = 0; i < EXAMPLES; i++)
		if (examples[i].verdict)
			len += sysfs_emit_at(out, len, "# %ps from %pS: %s %ps\n",
					     (void *)examples[i].callee, (void *)examples[i].site,
					     examples[i].verdict == MISSING ? "lacks" :
									      "is not beneath",
					     (void *)examples[i].at);
	return len;
}

static const struct kernel_param_ops check_ops = { .get = check_get };
module_param_cb(check, &check_ops, NULL, 0400);
MODULE_PARM_DESC(check, "Calls by verdict since the last read, and some that did not agree");
