// SPDX-License-Identifier: GPL-2.0-only
/* pprof's profile.proto. Every field that kmag writes is a number or a run of bytes. */
#include "render/export/exporters.h"
#include "util/compress.h"
#include "util/intern.h"

#define FLUSH_BYTES 65536

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

/* The fields of each message. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_DURATION = 10,
	PROFILE_COMMENT = 13,
	PROFILE_DEFAULT_TYPE,
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINING = 10 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4, FUNCTION_LINE };

typedef VEC(u8) message;

/* Fields may come in any order, so each item is written when it is first named. */
struct pprof_writer {
	const struct costs *costs;
	FILE *out;
	message profile; /* the bytes that are not written yet */
	u32 *callers; /* for each tree node, the location that calls it; 0 until that is written */
	struct keymap strings, mappings, functions, locations;
};

static void put_varint(message *to, u64 value)
{
	for (; value > 0x7f; value >>= 7)
		vec_push(to, (u8)(value | 0x80));
	vec_push(to, (u8)value);
}

static void put_number(message *to, u32 field, u64 value)
{
	put_varint(to, field << 3 | WIRE_NUMBER);
	put_varint(to, value);
}

static void put_bytes(message *to, u32 field, const void *bytes, size_t size)
{
	put_varint(to, field << 3 | WIRE_BYTES);
	put_varint(to, size);
	for (size_t i = 0; i < size; i++)
		vec_push(to, ((const u8 *)bytes)[i]);
}

/* Frees @inner. */
static void put_message(message *to, u32 field, message *inner)
{
	put_bytes(to, field, inner->at, inner->nr);
	vec_free(inner);
}

/* Is @key new? Its number, from 1, goes to @id. */
static bool is_new(struct keymap *ids, struct key key, u32 *id)
{
	u32 nr = ids->keys.nr;

	*id = keymap_add(ids, key) + 1;
	return *id > nr;
}

/* Strings count from 0, which is the empty one. */
static u32 string_id(struct pprof_writer *w, const char *text)
{
	u32 id;

	text = intern(text ?: "");
	if (is_new(&w->strings, KEY(KEY_PTR(text)), &id))
		put_bytes(&w->profile, PROFILE_STRING, text, strlen(text));
	return id - 1;
}

static u32 mapping_id(struct pprof_writer *w, const char *module)
{
	message mapping = {};
	u32 id;

	if (!is_new(&w->mappings, KEY(KEY_PTR(module)), &id))
		return id;
	put_number(&mapping, MAPPING_ID, id);
	put_number(&mapping, MAPPING_FILE, string_id(w, module ?: "[other]"));
	/* Without these flags, pprof looks for the file to find the names itself. */
	for (u32 field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINING; field++)
		put_number(&mapping, field, true);
	put_message(&w->profile, PROFILE_MAPPING, &mapping);
	return id;
}

static u32 function_id(struct pprof_writer *w, const struct node *node)
{
	message function = {};
	u32 id;

	if (!is_new(&w->functions, KEY(KEY_PTR(node)), &id))
		return id;
	put_number(&function, FUNCTION_ID, id);
	put_number(&function, FUNCTION_NAME, string_id(w, node->name));
	put_number(&function, FUNCTION_FILE, string_id(w, node->defined.file));
	put_number(&function, FUNCTION_LINE, node->defined.line);
	put_message(&w->profile, PROFILE_FUNCTION, &function);
	return id;
}

static u32 location_id(struct pprof_writer *w, const struct node *node, u32 number)
{
	message location = {}, line = {};
	u32 id;

	number = number ?: node->defined.line;
	if (!is_new(&w->locations, KEY(KEY_PTR(node), number), &id))
		return id;
	put_number(&line, LINE_FUNCTION, function_id(w, node));
	put_number(&line, LINE_NUMBER, number);
	put_number(&location, LOCATION_ID, id);
	put_number(&location, LOCATION_MAPPING, mapping_id(w, node->module));
	put_message(&location, LOCATION_LINE, &line);
	put_message(&w->profile, PROFILE_LOCATION, &location);
	return id;
}

static void put_sample(struct pprof_writer *w, u32 id)
{
	const struct tree_node *tree_nodes = w->costs->tree.nodes.at;
	message sample = {}, locations = {}, values = {};

	put_varint(&locations, location_id(w, tree_nodes[id].node, 0));
	for (u32 at = id; tree_nodes[at].parent != NONE; at = tree_nodes[at].parent) {
		if (!w->callers[at])
			w->callers[at] = location_id(w, tree_nodes[tree_nodes[at].parent].node,
						     costs_call_line(w->costs, &tree_nodes[at]));
		put_varint(&locations, w->callers[at]);
	}
	for (u32 m = 0; m < w->costs->nr_measures; m++)
		put_varint(&values, w->costs->of[id].self[m]);
	put_message(&sample, SAMPLE_LOCATIONS, &locations);
	put_message(&sample, SAMPLE_VALUES, &values);
	put_message(&w->profile, PROFILE_SAMPLE, &sample);
}

static void put_type(struct pprof_writer *w, const char *name, const char *unit)
{
	message type = {};

	put_number(&type, TYPE_NAME, string_id(w, name));
	put_number(&type, TYPE_UNIT, string_id(w, unit));
	put_message(&w->profile, PROFILE_SAMPLE_TYPE, &type);
}

/* pprof names a period after the event that it counts. */
static const char *type_name(const struct costs *costs, enum measure measure)
{
	const struct metric *metric = costs->metrics[measure];

	return metric == &metric_period ? costs->view->graph->profile->event : metric->name;
}

static void put_header(struct pprof_writer *w)
{
	const struct costs *costs = w->costs;

	string_id(w, "");
	/* pprof takes the first mapping for the program. */
	mapping_id(w, intern(VMLINUX));
	for (u32 m = 0; m < costs->nr_measures; m++)
		put_type(w, type_name(costs, m),
			 costs->metrics[m]->is_time ? "nanoseconds" : "count");
	put_number(&w->profile, PROFILE_DEFAULT_TYPE,
		   string_id(w, type_name(costs, costs->chosen)));
	put_number(&w->profile, PROFILE_DURATION, costs->view->graph->profile->duration_ns);
	vec_for_each(comment, &costs->comments)
		put_number(&w->profile, PROFILE_COMMENT, string_id(w, *comment));
}

static void flush(struct pprof_writer *w)
{
	fwrite(w->profile.at, 1, w->profile.nr, w->out);
	w->profile.nr = 0;
}

void render_pprof(FILE *out, const struct costs *costs)
{
	struct pprof_writer w = { costs, compress_open(out, GZIP_SUFFIX),
				  .callers = xcalloc(costs->tree.nodes.nr, sizeof(*w.callers)) };

	put_header(&w);
	/* Each sample spells out its whole path, so together they can be far larger than the tree. */
	for (u32 i = 0; i < costs->tree.nodes.nr; i++) {
		if (costs->of[i].self[MEASURE_COUNT] || costs->of[i].self[MEASURE_AMOUNT])
			put_sample(&w, i);
		if (w.profile.nr >= FLUSH_BYTES)
			flush(&w);
	}
	flush(&w);
	fclose(w.out);

	free(w.callers);
	vec_free(&w.profile);
	keymap_free(&w.strings);
	keymap_free(&w.mappings);
	keymap_free(&w.functions);
	keymap_free(&w.locations);
}
