// SPDX-License-Identifier: GPL-2.0-only
#include <elf.h>

#include "debuginfo/elf-notes.h"
#include "util/text.h"

static struct bytes take_padded(struct bytes *notes, u64 size)
{
	struct bytes field = take_bytes(notes, size);

	take_bytes(notes, -size % 4);
	return field;
}

const char *build_id_in_notes(struct bytes notes)
{
	while (bytes_left(&notes) > sizeof(Elf64_Nhdr)) {
		u64 name_size = take_uint(&notes, 4);
		u64 size = take_uint(&notes, 4);
		u64 type = take_uint(&notes, 4);
		struct bytes name = take_padded(&notes, name_size);
		struct bytes value = take_padded(&notes, size);

		if (type == NT_GNU_BUILD_ID && streq(take_string(&name), "GNU") && size &&
		    bytes_left(&value) == size)
			return hex_text(value.at, size);
	}
	return NULL;
}
