/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of a snapshot that hold its chains. */
#ifndef KMAG_CHAINS_DUMP_H
#define KMAG_CHAINS_DUMP_H

#include <linux/seq_file.h>

struct kmag_branches;
struct kmag_chains;
struct kmag_edges;

struct kmag_branches *kmag_branches_copy(struct kmag_chains *chains);
void kmag_branches_free(struct kmag_branches *branches);
int kmag_branches_pair(struct kmag_branches *branches, struct kmag_chains *chains,
		       struct kmag_edges *edges);
size_t kmag_branches_nr_rows(const struct kmag_branches *branches);
u64 kmag_branches_missed(const struct kmag_branches *branches);
void kmag_branches_show(struct seq_file *seq, const struct kmag_branches *branches, size_t row);

#endif
