/* SPDX-License-Identifier: GPL-2.0-only */
/* The direct engine's trampoline for chains. */
#include "chain-macros.S"

	.text
	TRAMPOLINE kmag_chain_trampoline, COUNT_CHAIN, kmag_direct_chain_miss
STACK_FRAME_NON_STANDARD_FP(kmag_chain_trampoline)
