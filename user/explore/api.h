/* SPDX-License-Identifier: GPL-2.0-only */
/* What the explorer's page can ask. A question's parameters are options of kmag plot. */
#ifndef KMAG_EXPLORE_API_H
#define KMAG_EXPLORE_API_H

#include "report/comparison.h"

struct exploration {
	struct comparison comparison;
	string_list words; /* that a command needs to find the debug files */
	string_list notes; /* on those that were not found */
};

int answer_question(struct exploration *exploration, const char *name, char **argv, FILE *out);

#endif
