/* SPDX-License-Identifier: GPL-2.0-only */
/* A copy of the rings, as rows of a snapshot. */
#ifndef KMAG_FLIGHT_DUMP_H
#define KMAG_FLIGHT_DUMP_H

#include <linux/seq_file.h>

struct kmag_chain_dump;
struct kmag_flight;
struct kmag_flight_dump;

struct kmag_flight_dump *kmag_flight_dump_create(const struct kmag_flight *flight,
						 struct kmag_chain_dump *chains);
void kmag_flight_dump_destroy(struct kmag_flight_dump *dump);
size_t kmag_flight_dump_nr_parts(const struct kmag_flight_dump *dump);
void kmag_flight_dump_show(struct seq_file *seq, struct kmag_flight_dump *dump, size_t part);

#endif
