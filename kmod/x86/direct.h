/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_X86_DIRECT_H
#define KMAG_X86_DIRECT_H

struct kmag_recording;

/* One of kmag's own for @rec, or 0 to leave that to ftrace, as elsewhere it must be. */
#ifdef CONFIG_X86_64
unsigned long kmag_choose_trampoline(const struct kmag_recording *rec);
#else
static inline unsigned long kmag_choose_trampoline(const struct kmag_recording *rec)
{
	return 0;
}
#endif

#endif
