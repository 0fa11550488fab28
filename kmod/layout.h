/* SPDX-License-Identifier: GPL-2.0-only */
/* The numbers that key.h and table.h share with trampoline.S. */
#ifndef KMAG_LAYOUT_H
#define KMAG_LAYOUT_H

#define KMAG_CONTEXT_SHIFT 31
#define KMAG_SITE_SHIFT 33

/* The product's top 29 bits give a place in the largest table, in bytes. */
#define KMAG_HASH_FACTOR 0x61c8864680b583eb
#define KMAG_HASH_SHIFT 35

#endif
