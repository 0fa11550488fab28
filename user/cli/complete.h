/* SPDX-License-Identifier: GPL-2.0-only */
/* Shell completion, behind "kmag --complete WORD...". */
#ifndef KMAG_CLI_COMPLETE_H
#define KMAG_CLI_COMPLETE_H

#include "cli/verb.h"

void complete_word(const char *start, const char *word);
void complete_arguments(const struct verb *verb, char **words);

#endif
