/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the stack that an importer has collected in import->stack into chains and edges. */
#ifndef KMAG_IMPORT_STACKS_H
#define KMAG_IMPORT_STACKS_H

#include "import/symbols.h"

int stack_push(struct import *import, struct stack_frame frame);
void stack_reverse(struct import *import, u32 from, u32 to);
u32 stack_to_chain(struct import *import, u32 innermost);
int stack_count(struct import *import, struct span event, struct chain_count count);
int stacks_explain_none(const struct import *import, const char *cure);

#endif
