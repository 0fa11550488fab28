/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a build id among ELF notes. */
#ifndef KMAG_DEBUGINFO_ELF_NOTES_H
#define KMAG_DEBUGINFO_ELF_NOTES_H

#include "debuginfo/bytes.h"

/* Returns the id in hex, or NULL. */
const char *build_id_in_notes(struct bytes notes);

#endif
