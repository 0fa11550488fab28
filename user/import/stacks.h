/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the stacks that an importer collects in import->stack into chains and edges. */
#ifndef KMAG_IMPORT_STACKS_H
#define KMAG_IMPORT_STACKS_H

#include "import/symbols.h"

#define COUNTLESS_STACK "a stack without its count was left out"
#define BCC_LOST_STACKS "bcc lost stacks; give it a larger --stack-storage-size"

int stack_check_depth(u32 nr_frames);
int stack_push(struct import *import, struct stack_frame frame);
u32 stack_to_chain(struct import *import, u32 innermost);

/* Counted stacks reach the profile only in stacks_finish(), when the event is known. */
int stack_count(struct import *import, struct span event, struct chain_count count);
bool stacks_have_caller_of(const struct import *import, const char *name);
int stacks_finish(struct import *import, const char *cure);

#endif
