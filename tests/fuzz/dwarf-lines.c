// SPDX-License-Identifier: GPL-2.0-only
/*
 * The libFuzzer target of the DWARF line reader. Each seed is the .debug_line and then
 * the .debug_line_str of user/util/keymap.c, built as the seed's name says and linked.
 */
#include "../unit/line-text.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct line_text text = line_text_of_sample(data, size);

	line_text_free(&text);
	return 0;
}
