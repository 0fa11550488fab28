/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the live patches that concern a recording. */
#ifndef KMAG_RECORDING_LIVEPATCH_SCAN_H
#define KMAG_RECORDING_LIVEPATCH_SCAN_H

struct kmag_recording;

#ifdef CONFIG_LIVEPATCH
int kmag_livepatch_update(struct kmag_recording *rec);
#else
static inline int kmag_livepatch_update(struct kmag_recording *rec)
{
	return 0;
}
#endif

#endif
