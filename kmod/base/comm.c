// SPDX-License-Identifier: GPL-2.0-only
/* Prints the name of a task as a field of a snapshot. */
#include <kmag/format.h>

#include "base/comm.h"

/* A task chooses its own name, which may be empty or hold any byte. */
void kmag_comm_show(struct seq_file *seq, const union kmag_comm *comm)
{
	size_t i, len = strnlen(comm->text, sizeof(comm->text));

	if (!len)
		seq_puts(seq, KMAG_NAME_UNKNOWN);
	for (i = 0; i < len; i++) {
		u8 byte = comm->text[i];

		seq_printf(seq, kmag_needs_escape(byte) ? "\\x%02x" : "%c", byte);
	}
}
