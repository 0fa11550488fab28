// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the ends of the rings as a snapshot without counts. All memory is allocated beforehand.
 *
 * A serial line takes about ten seconds for 100 kB, and a usual log buffer holds little more. So
 * only the last calls are printed, and none of those with which the kernel reports its death.
 * pstore keeps only the end of the log, so the rings are printed after it has saved the report.
 */
#include <linux/bitmap.h>
#include <linux/ctype.h>
#include <linux/delay.h>
#include <linux/kdebug.h>
#include <linux/kmsg_dump.h>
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

/* The rest of the log buffer keeps the kernel's own report. A line takes a header and padding too. */
#define KMAG_CONSOLE_BYTES ((1UL << CONFIG_LOG_BUF_SHIFT) / 4 * 3)
#define KMAG_LINE_BYTES (sizeof(KMAG_CONSOLE_MARGIN) + 2 * sizeof(long))

/* How long a CPU that oopses waits for another that is printing the rings. */
#define KMAG_CONSOLE_WAIT_MS 60000
#define KMAG_NO_PRINTER (-1)

/* A hexadecimal number of this length may be an address. */
#define KMAG_ADDRESS_DIGITS 12

struct kmag_console {
	struct kmag_flight *flight;
	struct kmag_namer *namer;
	struct kmag_range reporters[3]; /* the functions whose callees are left out */
	struct notifier_block die_notifier, panic_notifier;
	struct kmsg_dumper dumper;
	atomic_t printer; /* the CPU that may use the members below, or KMAG_NO_PRINTER */
	u64 printed_ns; /* the time of the cause for which the rings were printed */
	unsigned int calls; /* to print for the CPU that dies */
	bool only_measures;
	size_t bytes; /* that the lines take in the log buffer */
	char row[KMAG_EDGE_TEXT_MAX];
	unsigned long wanted[]; /* a bit for each node that gets a row */
};

static_assert(KMAG_EDGE_TEXT_MAX >= KMAG_ROW_SIZE);

static __printf(2, 3) void kmag_print(struct kmag_console *console, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	if (console->only_measures)
		console->bytes += KMAG_LINE_BYTES + vsnprintf(NULL, 0, format, args);
	else
		printk(KERN_CRIT KMAG_CONSOLE_MARGIN "%pV", &(struct va_format){ format, &args });
	va_end(args);
}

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
	unsigned int i;

	if (!link)
		return false;
	while ((link = kmag_link_of(console, link->parent)))
		for (i = 0; i < ARRAY_SIZE(console->reporters); i++)
			if (kmag_range_has(console->reporters[i], kmag_key_callee(link->key)))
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
					   prints ? kmag_printed_chain : kmag_want_chain, console,
					   kmag_is_printed };
	unsigned int most = console->calls;
	const struct kmag_cause *cause = kmag_flight_cause(console->flight);
	int cpu;

	if (kmag_cause_row(&reader, console->row) && prints)
		kmag_print(console, "%s", console->row);
	for_each_possible_cpu(cpu) {
		unsigned int share = cpu == cause->cpu ? most : most / 2 / num_present_cpus();

		touch_nmi_watchdog();
		if (!kmag_ring_reader_start(&reader, cpu, share))
			continue;
		while (kmag_ring_read_row(&reader, console->row)) {
			if (prints)
				kmag_print(console, "%s", console->row);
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
	kmag_print(console, "pair %u %s\n", node, console->row);
	kmag_print(console, "chain %u %u %u %u %u 0\n", node,
		   kmag_printed_chain(console, link->parent), node,
		   stack == KMAG_OFF_TASK_STACK ? 0 : stack, link->gap);
	touch_nmi_watchdog();
}

static void kmag_print_snapshot(struct kmag_console *console)
{
	const struct new_utsname *uts = init_utsname();
	const struct kmag_flight *flight = console->flight;
	unsigned int node, nr_nodes = flight->chains->tree.limit;

	bitmap_zero(console->wanted, nr_nodes);
	kmag_read_rings(console, false);

	kmag_print(console, KMAG_FORMAT_MAGIC " %d\n", KMAG_FORMAT_VERSION);
	kmag_print(console, "# kernel %s %s %s\n", uts->release, uts->machine, uts->version);
	kmag_print(console, "# anchor " KMAG_ANCHOR_NAME "\n");
	kmag_print(console, "# duration-ns %llu\n",
		   kmag_time_between(flight->start_ns, flight->cause.ns));
	kmag_print(console, "# chain-entries %u\n", nr_nodes - KMAG_FIRST_NODE);
	kmag_print(console, "# last %u only\n", flight->setup->entries);
	for_each_set_bit(node, console->wanted, nr_nodes)
		kmag_print_chain(console, node);
	kmag_read_rings(console, true);
	kmag_print(console, "# end edges 0 calls 0 dropped 0\n");
}

/* Whoever has asked for a number of calls has seen to the log buffer. */
static void kmag_print_what_fits(struct kmag_console *console)
{
	unsigned int asked = console->flight->setup->console_calls;

	kmag_namer_set_atomic(console->namer);
	console->only_measures = true;
	for (console->calls = asked ?: KMAG_CONSOLE_CALLS; !asked && console->calls > 1;
	     console->calls = console->calls * 3 / 4) {
		console->bytes = 0;
		kmag_print_snapshot(console);
		if (console->bytes <= KMAG_CONSOLE_BYTES)
			break;
	}
	console->only_measures = false;
	kmag_print_snapshot(console);
}

/*
 * A second CPU that oopses must wait, since its panic would stop the printer. A panic has stopped
 * the printer already.
 */
static bool kmag_become_printer(struct kmag_console *console, enum kmsg_dump_reason reason)
{
	int cpu = raw_smp_processor_id(), ms;

	for (ms = 0; ms < KMAG_CONSOLE_WAIT_MS; ms++) {
		int printer = atomic_cmpxchg(&console->printer, KMAG_NO_PRINTER, cpu);

		if (printer == KMAG_NO_PRINTER || printer == cpu || reason == KMSG_DUMP_PANIC)
			return printer == KMAG_NO_PRINTER;
		touch_nmi_watchdog();
		mdelay(1);
	}
	return false;
}

/* A panic after an oops prints nothing more. kmag_flight_clear() waits for this, through RCU. */
static void kmag_on_dump(KMAG_KMSG_DUMP_PROTO(dumper))
{
	struct kmag_console *console = container_of(dumper, struct kmag_console, dumper);
	const struct kmag_cause *cause;

	preempt_disable_notrace();
	cause = READ_ONCE(console->flight->has_started) ? kmag_flight_cause(console->flight) : NULL;
	if (cause && kmag_become_printer(console, KMAG_KMSG_DUMP_REASON)) {
		if (console->printed_ns != cause->ns)
			kmag_print_what_fits(console);
		console->printed_ns = cause->ns;
		atomic_set_release(&console->printer, KMAG_NO_PRINTER);
	}
	preempt_enable_notrace();
}

/* A snapshot has no kernel addresses, but the message of a general protection fault may. */
static void kmag_hide_addresses(char *text)
{
	size_t len;

	for (; *text; text += len ?: 1) {
		for (len = 0; isxdigit(text[len]); len++)
			;
		if (len >= KMAG_ADDRESS_DIGITS)
			memset(text, '?', len);
	}
}

/* An earlier trigger stays the cause, since the rings end there. So does an oops before a panic. */
static int kmag_note_death(struct kmag_flight *flight, enum kmag_trigger_kind kind,
			   const char *message)
{
	struct kmag_cause *cause = &flight->cause;
	char text[2 * sizeof(cause->text)];

	strscpy(text, message, sizeof(text));
	kmag_hide_addresses(text);
	preempt_disable_notrace();
	kmag_flight_freeze(flight,
			   &(struct kmag_cause){ KMAG_TRIGGER_OOPS, KMAG_ROOT, KMAG_ANY_SYSCALL });
	if (READ_ONCE(flight->has_started) && kmag_flight_cause(flight) &&
	    cause->kind == KMAG_TRIGGER_OOPS && !*cause->text) {
		cause->kind = kind;
		strscpy(cause->text, text, sizeof(cause->text));
	}
	preempt_enable_notrace();
	return NOTIFY_DONE;
}

static int kmag_on_die(struct notifier_block *block, unsigned long event, void *data)
{
	const struct die_args *args = data;

	if (event != DIE_OOPS)
		return NOTIFY_DONE;
	return kmag_note_death(container_of(block, struct kmag_console, die_notifier)->flight,
			       KMAG_TRIGGER_OOPS, args->str);
}

static int kmag_on_panic(struct notifier_block *block, unsigned long event, void *message)
{
	return kmag_note_death(container_of(block, struct kmag_console, panic_notifier)->flight,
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
	atomic_set(&console->printer, KMAG_NO_PRINTER);
	console->reporters[0] = kmag_function_at((unsigned long)_printk, console->row);
	console->reporters[1] = kmag_function_at((unsigned long)vprintk, console->row);
	console->reporters[2] = kmag_find_function("__warn");
	console->die_notifier.notifier_call = kmag_on_die;
	console->panic_notifier.notifier_call = kmag_on_panic;
	console->dumper =
		(struct kmsg_dumper){ .dump = kmag_on_dump, .max_reason = KMSG_DUMP_OOPS };
	flight->console = console;
	/* These fail only for what is registered already. */
	register_die_notifier(&console->die_notifier);
	atomic_notifier_chain_register(&panic_notifier_list, &console->panic_notifier);
	kmsg_dump_register(&console->dumper);
	return 0;
}

void kmag_console_detach(struct kmag_flight *flight)
{
	struct kmag_console *console = flight->console;

	if (!console)
		return;
	kmsg_dump_unregister(&console->dumper);
	atomic_notifier_chain_unregister(&panic_notifier_list, &console->panic_notifier);
	unregister_die_notifier(&console->die_notifier);
	kmag_namer_destroy(console->namer);
	kvfree(console);
	flight->console = NULL;
}
