/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef KMAG_TEXTS_H
#define KMAG_TEXTS_H

#include <linux/types.h>

/* Strings that are freed together. All zero is empty. */
struct kmag_texts {
	struct kmag_text_block *newest;
	size_t room; /* at the start of its text */
};

const char *kmag_texts_add(struct kmag_texts *texts, const char *text);
void kmag_texts_free(struct kmag_texts *texts);

#endif
