// SPDX-License-Identifier: GPL-2.0-only
/* Writes the format of docs/snapshot-format.md. */
#include "render/render.h"

static void put_name(FILE *out, const char *name)
{
	for (; *name; name++) {
		if (kmag_needs_escape(*name))
			fprintf(out, "\\x%02x", (unsigned char)*name);
		else
			fputc(*name, out);
	}
}

static void put_field(FILE *out, const char *name)
{
	fputc('\t', out);
	put_name(out, name);
}

static void put_object(FILE *out, const struct object *object)
{
	put_name(out, object->name);
	if (object->generation != 1 || strchr(object->name, '@'))
		fprintf(out, "@%u", object->generation);
}

static void put_location(FILE *out, const struct profile *profile, u32 function, u32 offset)
{
	struct location at = profile->functions.at[function].entry;

	fputc('\t', out);
	if (at.object == NONE) {
		fputc('-', out);
		return;
	}
	at.offset += offset;
	put_object(out, &profile->objects.at[at.object]);
	fprintf(out, "%s%c0x%" PRIx64, at.init ? ":init" : "", at.offset < 0 ? '-' : '+',
		(u64)imaxabs(at.offset));
}

static void put_position(FILE *out, struct position position)
{
	put_field(out, position.file ?: "-");
	if (position.file)
		fprintf(out, ":%u", position.line);
}

static void put_caller(FILE *out, const struct profile *profile, const struct site *site)
{
	const struct function *function = &profile->functions.at[site->function];

	put_field(out, function->name);
	if (site->offset || *function->name != '[')
		fprintf(out, "+0x%x", site->offset);
}

static void put_builds(FILE *out, const struct profile *profile)
{
	vec_for_each(object, &profile->objects) {
		if (object->release)
			fprintf(out, "# kernel %s %s %s\n", object->release, object->machine,
				object->version);
		if (object->anchor)
			fprintf(out, "# anchor %s\n", object->anchor);
	}
	vec_for_each(object, &profile->objects) {
		if (!object->build_id)
			continue;
		fputs("# build-id ", out);
		put_object(out, object);
		fprintf(out, " %s\n", object->build_id);
	}
}

static void put_header(FILE *out, const struct profile *profile)
{
	fprintf(out, KMAG_FORMAT_MAGIC " %d\n", KMAG_FORMAT_VERSION);
	put_builds(out, profile);
	fprintf(out, "# unit calls\n# duration-ns %" PRIu64 "\n", profile->duration_ns);
	if (!cpu_set_is_empty(&profile->cpus))
		fprintf(out, "# cpus %s\n", cpu_set_text(&profile->cpus));
	if (profile->entries)
		fprintf(out, "# entries %u\n", profile->entries);
	if (profile->interval_ns)
		fprintf(out, "# interval-ns %" PRIu64 "\n", profile->interval_ns);
	if (profile->scope)
		fprintf(out, "# scope %s\n", profile->scope);
	vec_for_each(limit, &profile->hooked)
		fprintf(out, "# hooked %s\n", *limit);
	vec_for_each(warning, &profile->warnings)
		fprintf(out, "# warning %s\n", *warning);
	fputs("# calls\tcpu\tcontext\tcaller\tcallee\tsite\tentry\n", out);
}

/* Returns how many rows that was. */
static u32 put_edges(FILE *out, const struct profile *profile)
{
	u32 nr = 0;

	vec_for_each(edge, &profile->edges) {
		const struct site *site = &profile->sites.at[edge->site];

		if (!edge->calls)
			continue;
		fprintf(out, "%" PRIu64 "\t%u\t%s", edge->calls, edge->cpu,
			kmag_context_name(edge->context));
		put_caller(out, profile, site);
		put_field(out, profile->functions.at[edge->callee].name);
		put_location(out, profile, site->function, site->offset);
		put_location(out, profile, edge->callee, 0);
		fputc('\n', out);
		nr++;
	}
	return nr;
}

static void put_source(FILE *out, const struct profile *profile)
{
	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];

		if (!function->traits)
			continue;
		fputs("function", out);
		put_field(out, function->name);
		put_location(out, profile, i, 0);
		put_position(out, function->defined);
		fprintf(out, "%s%s%s\n", function->traits & FUNCTION_HOOKABLE ? "\thookable" : "",
			(function->traits & ~FUNCTION_HOOKABLE) == FUNCTION_RESOLVED ?
				"\tno-return" :
				"",
			function->traits & FUNCTION_RESOLVED ? "" : "\tidle");
	}
	vec_for_each(site, &profile->sites) {
		if (!site->nr_frames && !site->kind)
			continue;
		fputs("site", out);
		put_caller(out, profile, site);
		put_location(out, profile, site->function, site->offset);
		put_field(out, site_kind_names[site->kind][site->is_jump]);
		if (site->target == NONE) {
			fputs("\t-\t-", out);
		} else {
			put_field(out, profile->functions.at[site->target].name);
			put_location(out, profile, site->target, 0);
		}
		for (u32 i = 0; i < site->nr_frames; i++) {
			const struct frame *frame = &profile->frames.at[site->first_frame + i];

			put_field(out, frame->name);
			put_position(out, frame->defined);
			put_position(out, frame->at);
		}
		fputc('\n', out);
	}
}

static void put_intervals(FILE *out, FILE *rows)
{
	char *line = NULL;
	size_t room;

	rewind(rows);
	while (getline(&line, &room, rows) > 0)
		if (skip_prefix(line, "series\t") || skip_prefix(line, "interval\t"))
			fputs(line, out);
	free(line);
}

/*
 * Intervals can be larger than memory, so they are not taken from @profile, but
 * copied from among the rows of @intervals, which may be NULL.
 */
void render_snapshot(FILE *out, const struct profile *profile, FILE *intervals)
{
	u32 nr_edges;

	put_header(out, profile);
	nr_edges = put_edges(out, profile);
	put_source(out, profile);
	if (intervals)
		put_intervals(out, intervals);

	vec_for_each(drop, &profile->drops)
		fprintf(out, "dropped\t%u\t%" PRIu64 "\n", drop->cpu, drop->calls);
	if (profile->dropped)
		fprintf(out, "# advice the tables were full; use entries=%u\n",
			kmag_larger_entries(profile->entries));
	fprintf(out, "# end edges %u calls %" PRIu64 " dropped %" PRIu64 "\n", nr_edges,
		profile->calls, profile->dropped);
}
