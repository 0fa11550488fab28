// SPDX-License-Identifier: GPL-2.0-only
/* Turns addresses into the names and offsets of a snapshot. Its output has no raw address. */
#include <linux/ftrace.h>
#include <linux/interrupt.h>
#include <linux/slab.h>

#include "base/key.h"
#include "symbols/namer.h"
#include "symbols/return-hook.h"

struct kmag_location {
	const struct kmag_object *object; /* NULL for vmlinux */
	struct kmag_object peeked; /* what @object points to in an atomic namer */
	bool located; /* the address lies in vmlinux or in a module */
	bool init; /* in the module's init text */
	long start; /* the function's offset in its object */
	unsigned long offset; /* the address's offset in the function */
	unsigned long size;
	char symbol[KSYM_SYMBOL_LEN];
};

struct kmag_namer {
	struct kmag_location site;
	struct kmag_location callee;
	unsigned long callee_addr; /* the address that @callee describes */
	struct kmag_range stale;
	bool is_atomic;
	char text[KMAG_EDGE_TEXT_MAX];
};

struct kmag_namer *kmag_namer_create(void)
{
	return kvzalloc(sizeof(struct kmag_namer), GFP_KERNEL);
}

void kmag_namer_destroy(struct kmag_namer *namer)
{
	kvfree(namer);
}

/* Name addresses in @range as unknown: other code lay there when they were recorded. */
void kmag_namer_set_stale(struct kmag_namer *namer, struct kmag_range range)
{
	namer->stale = range;
}

/* Let @namer work in any context and without kmag_lock. It then tells no builds of a module apart. */
void kmag_namer_set_atomic(struct kmag_namer *namer)
{
	namer->is_atomic = true;
	namer->callee_addr = 0;
}

/* Split "name+0xoffset/0xsize [module]". Returns false for an address without a symbol. */
static bool kmag_lookup_symbol(struct kmag_location *loc, unsigned long addr)
{
	char *cut;

	/* Older kernels print the module's name without keeping the module from being freed. */
	rcu_read_lock();
	sprint_symbol(loc->symbol, addr);
	rcu_read_unlock();
	cut = strrchr(loc->symbol, '+');
	if (!cut)
		return false;
	*cut = '\0';
	return sscanf(cut + 1, "%lx/%lx", &loc->offset, &loc->size) == 2;
}

static const char *const kmag_softirqs[NR_SOFTIRQS] = {
	[HI_SOFTIRQ] = "hi",	       [TIMER_SOFTIRQ] = "timer", [NET_TX_SOFTIRQ] = "net_tx",
	[NET_RX_SOFTIRQ] = "net_rx",   [BLOCK_SOFTIRQ] = "block", [IRQ_POLL_SOFTIRQ] = "irq_poll",
	[TASKLET_SOFTIRQ] = "tasklet", [SCHED_SOFTIRQ] = "sched", [HRTIMER_SOFTIRQ] = "hrtimer",
	[RCU_SOFTIRQ] = "rcu",
};

static int kmag_locate(struct kmag_namer *namer, struct kmag_location *loc, unsigned long addr)
{
	unsigned long distance = addr - (unsigned long)KMAG_ANCHOR;
	unsigned long softirq = kmag_insns_between(KMAG_SOFTIRQ_TARGET(0), addr);
	bool named = !kmag_range_has(namer->stale, addr) && kmag_lookup_symbol(loc, addr);

	loc->object = NULL;
	if (named && !kmag_in_vmlinux(addr)) {
		loc->object = namer->is_atomic ?
				      kmag_object_peek(addr, &distance, &loc->init, &loc->peeked) :
				      kmag_object_at(addr, &distance, &loc->init);
		if (IS_ERR(loc->object))
			return PTR_ERR(loc->object);
	}

	loc->located = named && (loc->object || kmag_in_vmlinux(addr));
	if (loc->located)
		loc->start = distance - loc->offset;
	else if (softirq < NR_SOFTIRQS)
		sprintf(loc->symbol, KMAG_NAME_SOFTIRQ, kmag_softirqs[softirq] ?: "other");
	else if (named && str_has_prefix(loc->symbol, "bpf_"))
		strscpy(loc->symbol, KMAG_NAME_BPF, sizeof(loc->symbol));
	else
		strscpy(loc->symbol, KMAG_NAME_UNKNOWN, sizeof(loc->symbol));
	return 0;
}

static int kmag_locate_site(struct kmag_namer *namer, unsigned long addr)
{
	struct kmag_location *site = &namer->site;
	/* Look up the call itself: if it never returns, @addr may lie in the next function. */
	int err = kmag_locate(namer, site, addr - 1);

	if (err || !site->located || site->offset + 1 != site->size)
		return err;

	/* @addr starts a function, so it may be a return hook that another tracer has put there. */
	rcu_read_lock();
	sprint_symbol_no_offset(namer->text, addr);
	rcu_read_unlock();
	if (kmag_is_return_hook(namer->text)) {
		strscpy(site->symbol, KMAG_NAME_RETURN_HOOK, sizeof(site->symbol));
		site->located = false;
	}
	return 0;
}

static char *kmag_put_name(char *out, const char *name)
{
	for (; *name; name++) {
		if (kmag_needs_escape(*name))
			out += sprintf(out, "\\x%02x", (unsigned char)*name);
		else
			*out++ = *name;
	}
	return out;
}

static char *kmag_put_location(char *out, const struct kmag_location *loc, unsigned long offset)
{
	long at = loc->start + offset;

	*out++ = '\t';
	if (!loc->located)
		return out + sprintf(out, "-");

	out = kmag_put_name(out, loc->object ? loc->object->name : "vmlinux");
	if (loc->object && loc->object->generation > 1)
		out += sprintf(out, "@%u", loc->object->generation);
	if (loc->object && loc->init)
		out += sprintf(out, ":init");
	return out + sprintf(out, "%c0x%lx", at < 0 ? '-' : '+', abs(at));
}

/**
 * kmag_name_edge - describe an edge by the code that lies at its addresses now
 * @namer: scratch space; it caches the last callee
 * @key: the edge
 *
 * Return: the columns from "context" to "entry", valid until the next call, or
 * an ERR_PTR().
 */
const char *kmag_name_edge(struct kmag_namer *namer, u64 key)
{
	struct kmag_location *site = &namer->site, *callee = &namer->callee;
	char *out = namer->text;
	int err;

	err = kmag_locate_site(namer, kmag_key_site(key));
	if (!err && namer->callee_addr != kmag_key_callee(key))
		err = kmag_locate(namer, callee, kmag_key_callee(key));
	namer->callee_addr = err ? 0 : kmag_key_callee(key);
	if (err)
		return ERR_PTR(err);

	out += sprintf(out, "%s\t", kmag_context_name(kmag_key_context(key)));
	out = kmag_put_name(out, site->symbol);
	if (site->located)
		out += sprintf(out, "+0x%lx", site->offset + 1);
	*out++ = '\t';
	out = kmag_put_name(out, callee->symbol);
	out = kmag_put_location(out, site, site->offset + 1);
	kmag_put_location(out, callee, 0);
	return namer->text;
}

/* Like kmag_name_edge(), for a return address alone: the columns "caller" and "site". */
const char *kmag_name_site(struct kmag_namer *namer, unsigned long addr)
{
	struct kmag_location *site = &namer->site;
	int err = kmag_locate_site(namer, addr);
	char *out;

	if (err)
		return ERR_PTR(err);
	out = kmag_put_name(namer->text, site->symbol);
	if (site->located)
		out += sprintf(out, "+0x%lx", site->offset + 1);
	kmag_put_location(out, site, site->offset + 1);
	return namer->text;
}

/*
 * The name of the symbol that starts exactly at @addr, or "". An offset is not accepted, since
 * kallsyms takes unnamed data for part of the symbol before it.
 */
const char *kmag_name_symbol(struct kmag_namer *namer, unsigned long addr)
{
	struct kmag_location *loc = &namer->site;
	bool is_loaded;

	if (kmag_range_has(namer->stale, addr) || !kmag_lookup_symbol(loc, addr) || loc->offset)
		return "";
	if (kmag_in_vmlinux(addr) || str_has_prefix(loc->symbol, "bpf_"))
		return loc->symbol;

	/* ftrace keeps the symbols of freed init text, whatever lay there before or after it. */
	rcu_read_lock();
	is_loaded = kmag_module_at(addr);
	rcu_read_unlock();
	return is_loaded ? loc->symbol : "";
}
