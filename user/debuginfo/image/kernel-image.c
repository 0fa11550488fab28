// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/image/kernel-image.h"
#include "debuginfo/proc-kallsyms.h"
#include "debuginfo/unpack.h"

/* Most symbols are of data. Of those, only the bounds of sections are of use. */
bool image_wants_symbol(char type, const char *name)
{
	return is_text_symbol(type) || skip_prefix(name, "__start") ||
	       skip_prefix(name, "__stop") || has_suffix(name, "text");
}

/* Returns 0 if there is no symbol @name. */
u64 image_address_of(const struct kernel_image *image, const char *name)
{
	vec_for_each(symbol, &image->symbols)
		if (streq(symbol->name, name))
			return symbol->address;
	return 0;
}

/* Returns the bytes from @address to the end of its segment; none if it lies in no segment. */
struct bytes image_bytes_at(const struct kernel_image *image, u64 address)
{
	vec_for_each(segment, &image->segments)
		if (address - segment->address < bytes_left(&segment->bytes))
			return bytes_from(segment->bytes, address - segment->address);
	return (struct bytes){};
}

/* Returns the bytes between two symbols, or none. */
struct bytes image_bytes_between(const struct kernel_image *image, const char *start,
				 const char *stop)
{
	u64 from = image_address_of(image, start), to = image_address_of(image, stop);
	struct bytes rest = image_bytes_at(image, from);

	if (!from || to <= from || to - from > bytes_left(&rest))
		return (struct bytes){};
	return take_bytes(&rest, to - from);
}

void image_free(struct kernel_image *image)
{
	unmap_bytes(&image->mapping);
	vec_free(&image->segments);
	vec_free(&image->symbols);
}
