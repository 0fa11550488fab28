// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the ends of the rings as a snapshot without counts. All memory is allocated beforehand.
 *
 * A serial line takes about ten seconds for 100 kB, and a usual log buffer holds little more. So
 * only the last calls are printed, and none of those with which printk() reports the death.
 */
#include <linux/bitmap.h>
#include <linux/kdebug.h>
#include <linux/nmi.h>
#include <linux/panic_notifier.h>
#include <linux/slab.h>
#include <linux/utsname.h>

#include "flight/console.h"
#include "flight/ring-reader.h"
#include "symbols/namer.h"
#include "unwind/unwind.h"

/* For the CPU that dies. The others share half as many. */
#define KMAG_CONSOLE_CALLS 1000

#define kmag_print(fmt, ...) printk(KERN_CRIT KMAG_CONSOLE_MARGIN fmt, ##__VA_ARGS__)

struct kmag_console {
	struct kmag_flight *flight;
	struct kmag_namer *namer;
	struct kmag_range printk;
	atomic64_t printed_ns; /* the time of the cause for which the rings were printed */
	char row[KMAG_EDGE_TEXT_MAX];
	unsigned long wanted[]; /* a bit for each node that gets a row */
};

static_assert(KMAG_EDGE_TEXT_MAX >= KMAG_ROW_SIZE);

/* Returns NULL unless @node is a complete node. */
static const struct kmag_link *kmag_link_of(const struct kmag_console *console, u32 node)
{
	const struct kmag_tree *tree = &console->flight->chains->tree;

	if (node < KMAG_FIRST_NODE || node >= atomic_read(&tree->used))
		return NULL;
	/* Pairs with kmag_tree_add(). */
	return smp_load_acquire(&tree->links[node].node) == node ? &tree->links[node] : NULL;
}

static bool kmag_is_printed(void *context, u32 node)
{
	const struct kmag_console *console = context;
	const struct kmag_link *link = kmag_link_of(console, node);

	if (!link)
		return false;
	while ((link = kmag_link_of(console, link->parent)))
		if (kmag_range_has(console->printk, kmag_key_callee(link->key)))
			return false;
	return true;
}

static u32 kmag_want_chain(void *context, u32 node)
{
	struct kmag_console *console = context;
	u32 id = node;

	if (!kmag_is_printed(console, node))
		return 0;
	while (kmag_link_of(console, id) && !__test_and_set_bit(id, console->wanted))
		id = kmag_link_of(console, id)->parent;
	return node;
}

static u32 kmag_printed_chain(void *context, u32 node)
{
	const struct kmag_console *console = context;

	return kmag_link_of(console, node) && test_bit(node, console->wanted) ? node : 0;
}

/* The rows of the steps follow those of their chains, so a first pass only finds the chains. */
static void kmag_read_rings(struct kmag_console *console, bool prints)
{
	struct kmag_ring_reader reader = { console->flight,
					   prints ? kmag_printed_chain : kmag_want_chain, console };
	unsigned int most = console->flight->setup->console_calls ?: KMAG_CONSOLE_CALLS;
	const struct kmag_cause *cause = kmag_flight_cause(console->flight);
	int cpu;

	if (kmag_cause_row(&reader, console->row) && prints)
		kmag_print("%s", console->row);
	for_each_possible_cpu(cpu) {
		if (!kmag_ring_reader_start(&reader, cpu))
			continue;
		kmag_ring_reader_limit(&reader,
				       cpu == cause->cpu ? most : most / 2 / num_present_cpus(),
				       kmag_is_printed);
		while (kmag_ring_read_row(&reader, console->row)) {
			if (prints)
				kmag_print("%s", console->row);
			touch_nmi_watchdog();
		}
	}
}

static void kmag_print_chain(struct kmag_console *console, u32 node)
{
	const struct kmag_link *link = kmag_link_of(console, node);
	u16 stack = READ_ONCE(link->stack);
	const char *text = NULL;
	u64 key = link->key;

	if (READ_ONCE(link->flags) & KMAG_LINK_RETIRED) {
		text = xa_load(&console->flight->chains->retired, node);
		key = kmag_key(KMAG_NO_SITE, KMAG_NO_SITE, kmag_key_context(key));
	}
	/* A syslog daemon would spell a tab as #011. */
	strscpy(console->row, text ?: kmag_name_edge(console->namer, key), sizeof(console->row));
	strreplace(console->row, '\t', ' ');
	kmag_print("pair %u %s\n", node, console->row);
	kmag_print("chain %u %u %u %u %u 0\n", node, kmag_printed_chain(console, link->parent), node,
		   stack == KMAG_OFF_TASK_STACK ? 0 : stack, link->gap);
	touch_nmi_watchdog();
}

static void kmag_print_snapshot(struct kmag_console *console)
{
	const struct new_utsname *uts = init_utsname();
	const struct kmag_flight *flight = console->flight;
	unsigned int node, nr_nodes = flight->chains->tree.limit;

	kmag_namer_set_atomic(console->namer);
	bitmap_zero(console->wanted, nr_nodes);
	kmag_read_rings(console, false);

	kmag_print(KMAG_FORMAT_MAGIC " %d\n", KMAG_FORMAT_VERSION);
	kmag_print("# kernel %s %s %s\n", uts->release, uts->machine, uts->version);
	kmag_print("# anchor " KMAG_ANCHOR_NAME "\n");
	kmag_print("# duration-ns %llu\n", kmag_time_between(flight->start_ns, flight->cause.ns));
	kmag_print("# chain-entries %u\n", nr_nodes - KMAG_FIRST_NODE);
	kmag_print("# last %u only\n", flight->setup->entries);
	for_each_set_bit(node, console->wanted, nr_nodes)
		kmag_print_chain(console, node);
	kmag_read_rings(console, true);
	kmag_print("# end edges 0 calls 0 dropped 0\n");
}

/*
 * An earlier trigger stays the cause, since the rings end there. A panic after an oops prints
 * nothing more. The notifiers run under rcu_read_lock(), for which kmag_flight_clear() waits.
 */
static int kmag_report_death(struct kmag_flight *flight, enum kmag_trigger_kind kind,
			     const char *message)
{
	struct kmag_cause *cause = &flight->cause;

	preempt_disable_notrace();
	kmag_flight_freeze(flight, &(struct kmag_cause){ KMAG_TRIGGER_OOPS, KMAG_ROOT,
							 KMAG_ANY_SYSCALL });
	if (READ_ONCE(flight->has_started) && kmag_flight_cause(flight) &&
	    atomic64_xchg(&flight->console->printed_ns, cause->ns) != cause->ns) {
		if (cause->kind == KMAG_TRIGGER_OOPS) {
			cause->kind = kind;
			strscpy(cause->text, message, sizeof(cause->text));
		}
		kmag_print_snapshot(flight->console);
	}
	preempt_enable_notrace();
	return NOTIFY_DONE;
}

static int kmag_on_die(struct notifier_block *block, unsigned long event, void *data)
{
	const struct die_args *args = data;

	if (event != DIE_OOPS)
		return NOTIFY_DONE;
	return kmag_report_death(container_of(block, struct kmag_flight, die_notifier),
				 KMAG_TRIGGER_OOPS, args->str);
}

static int kmag_on_panic(struct notifier_block *block, unsigned long event, void *message)
{
	return kmag_report_death(container_of(block, struct kmag_flight, panic_notifier),
				 KMAG_TRIGGER_PANIC, message);
}

int kmag_console_attach(struct kmag_flight *flight)
{
	size_t longs = BITS_TO_LONGS(flight->chains->tree.limit);
	struct kmag_console *console = kvzalloc(struct_size(console, wanted, longs), GFP_KERNEL);

	if (console)
		console->namer = kmag_namer_create();
	if (!console || !console->namer) {
		kvfree(console);
		return -ENOMEM;
	}
	console->flight = flight;
	console->printk = kmag_function_at((unsigned long)_printk, console->row);
	flight->console = console;
	flight->die_notifier.notifier_call = kmag_on_die;
	flight->panic_notifier.notifier_call = kmag_on_panic;
	/* These fail only for a notifier that is registered already. */
	register_die_notifier(&flight->die_notifier);
	atomic_notifier_chain_register(&panic_notifier_list, &flight->panic_notifier);
	return 0;
}

void kmag_console_detach(struct kmag_flight *flight)
{
	if (!flight->console)
		return;
	atomic_notifier_chain_unregister(&panic_notifier_list, &flight->panic_notifier);
	unregister_die_notifier(&flight->die_notifier);
	kmag_namer_destroy(flight->console->namer);
	kvfree(flight->console);
	flight->console = NULL;
}
