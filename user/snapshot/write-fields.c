// SPDX-License-Identifier: GPL-2.0-only
#include "snapshot/write-fields.h"
#include "util/text.h"

void put_name(FILE *out, const char *name)
{
	for (; *name; name++) {
		if (kmag_needs_escape(*name))
			fprintf(out, "\\x%02x", (unsigned char)*name);
		else
			fputc(*name, out);
	}
}

void put_field(FILE *out, const char *name)
{
	fputc('\t', out);
	put_name(out, name);
}

void put_object(FILE *out, const struct object *object)
{
	put_name(out, object->name);
	if (object->generation != 1 || strchr(object->name, '@'))
		fprintf(out, "@%u", object->generation);
}

void put_location(FILE *out, const struct profile *profile, u32 function, u32 offset)
{
	struct location at = profile->functions.at[function].entry;

	fputc('\t', out);
	if (at.object == NONE) {
		fputc('-', out);
		return;
	}
	put_object(out, &profile->objects.at[at.object]);
	if (at.offset == UNLOCATED) {
		fputs("+?", out);
		return;
	}
	at.offset += offset;
	fprintf(out, "%s%c0x%" PRIx64, at.init ? ":init" : "", at.offset < 0 ? '-' : '+',
		(u64)imaxabs(at.offset));
}

void put_position(FILE *out, struct position position)
{
	put_field(out, position.file ?: "-");
	if (position.file)
		fprintf(out, ":%u", position.line);
}

void put_caller(FILE *out, const struct profile *profile, const struct site *site)
{
	const struct function *function = &profile->functions.at[site->function];

	put_field(out, function->name);
	if (site->offset || *function->name != '[' || !has_suffix(function->name, "]"))
		fprintf(out, "+0x%x", site->offset);
}

/* Returns the number to write for @cpu. UNKNOWN_CPU gets the first that the "cpus" header lacks. */
u32 cpu_field(const struct profile *profile, u32 cpu)
{
	u32 unlisted = 0;

	if (cpu != UNKNOWN_CPU)
		return cpu;
	while (cpu_set_has(&profile->cpus, unlisted))
		unlisted++;
	return unlisted;
}
