/* SPDX-License-Identifier: GPL-2.0-only */
/* A copy of the tree of chains, printed as rows of a snapshot. */
#ifndef KMAG_CHAINS_DUMP_H
#define KMAG_CHAINS_DUMP_H

#include <linux/seq_file.h>

struct kmag_chain_dump;
struct kmag_chains;
struct kmag_edge_set;

struct kmag_chain_dump *kmag_chain_dump_create(struct kmag_chains *chains);
void kmag_chain_dump_destroy(struct kmag_chain_dump *dump);
u32 kmag_chain_dump_keep(struct kmag_chain_dump *dump, u32 node);
int kmag_chain_dump_add_edges(struct kmag_chain_dump *dump, struct kmag_chains *chains,
			      struct kmag_edge_set *edges);
size_t kmag_chain_dump_nr_rows(const struct kmag_chain_dump *dump);
u64 kmag_chain_dump_missed(const struct kmag_chain_dump *dump);
void kmag_chain_dump_show(struct seq_file *seq, const struct kmag_chain_dump *dump, size_t row);

#endif
