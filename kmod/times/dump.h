/* SPDX-License-Identifier: GPL-2.0-only */
/* A copy of a recording's times, for a snapshot. The functions that read it accept NULL. */
#ifndef KMAG_TIMES_DUMP_H
#define KMAG_TIMES_DUMP_H

#include <linux/seq_file.h>

struct kmag_chain_dump;
struct kmag_time_dump;
struct kmag_times;

struct kmag_time_dump *kmag_time_dump_create(struct kmag_times *times);
void kmag_time_dump_destroy(struct kmag_time_dump *dump);
void kmag_time_dump_keep_nodes(struct kmag_time_dump *dump, struct kmag_chain_dump *chains);
size_t kmag_time_dump_nr_rows(const struct kmag_time_dump *dump);
u64 kmag_time_dump_cut(const struct kmag_time_dump *dump);
void kmag_time_dump_show(struct seq_file *seq, const struct kmag_time_dump *dump, size_t row);

#endif
