// SPDX-License-Identifier: GPL-2.0-only
/* Copies the rings as text, which takes about as much memory as their entries. */
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "base/memory.h"
#include "chains/dump.h"
#include "flight/dump.h"
#include "flight/ring-reader.h"

#define KMAG_PART_SIZE SZ_64K

struct kmag_flight_dump {
	struct xarray parts; /* strings of whole rows */
	size_t nr_parts;
	char *free, *end; /* the room in the last part */
};

void kmag_flight_dump_destroy(struct kmag_flight_dump *dump)
{
	unsigned long index;
	char *part;

	if (!dump)
		return;
	xa_for_each(&dump->parts, index, part) {
		kvfree(part);
		cond_resched();
	}
	xa_destroy(&dump->parts);
	kfree(dump);
}

static int kmag_make_room(struct kmag_flight_dump *dump)
{
	char *part;

	if (dump->end - dump->free >= KMAG_ROW_SIZE)
		return 0;
	cond_resched();
	part = kmag_snapshot_alloc(KMAG_PART_SIZE, 1);
	if (!part || xa_err(xa_store(&dump->parts, dump->nr_parts, part, KMAG_GFP_MAYFAIL))) {
		kvfree(part);
		return -ENOMEM;
	}
	dump->nr_parts++;
	dump->free = part;
	dump->end = part + KMAG_PART_SIZE;
	return 0;
}

static int kmag_dump_ring(struct kmag_flight_dump *dump, struct kmag_ring_reader *reader)
{
	size_t len;

	do {
		if (kmag_make_room(dump))
			return -ENOMEM;
		len = kmag_ring_read_row(reader, dump->free);
		dump->free += len;
	} while (len);
	return 0;
}

static u32 kmag_dumped_chain(void *chains, u32 node)
{
	return kmag_chain_dump_keep(chains, node);
}

/* The rings have been off since before @chains was copied. Returns NULL without memory. */
struct kmag_flight_dump *kmag_flight_dump_create(const struct kmag_flight *flight,
						 struct kmag_chain_dump *chains)
{
	struct kmag_ring_reader reader = { flight, kmag_dumped_chain, chains };
	struct kmag_flight_dump *dump = kzalloc(sizeof(*dump), GFP_KERNEL);
	int cpu;

	if (!dump)
		return NULL;
	xa_init(&dump->parts);
	if (kmag_make_room(dump))
		goto err;
	dump->free += kmag_cause_row(&reader, dump->free);
	for_each_possible_cpu(cpu)
		if (kmag_ring_reader_start(&reader, cpu, 0) && kmag_dump_ring(dump, &reader))
			goto err;
	return dump;

err:
	kmag_flight_dump_destroy(dump);
	return NULL;
}

size_t kmag_flight_dump_nr_parts(const struct kmag_flight_dump *dump)
{
	return dump ? dump->nr_parts : 0;
}

void kmag_flight_dump_show(struct seq_file *seq, struct kmag_flight_dump *dump, size_t part)
{
	seq_puts(seq, xa_load(&dump->parts, part));
}
