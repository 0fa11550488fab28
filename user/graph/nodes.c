// SPDX-License-Identifier: GPL-2.0-only
/* Makes a graph's nodes: from the profile's symbols to the functions of the source. */
#include "graph/builder.h"
#include "util/intern.h"

static u32 add_node(struct builder *b, struct key key, struct node node)
{
	u32 id = keymap_add(&b->node_ids, key);

	if (id == b->graph->nodes.nr)
		vec_push(&b->graph->nodes, node);
	return id;
}

/* Find or add a made-up node, which stands for no function of the profile. */
u32 named_node(struct builder *b, const char *name)
{
	name = intern(name);
	return add_node(b, KEY(KEY_PTR(name)),
			(struct node){ .name = name, .resolved = true, .host = NONE });
}

/* A clone without a source file belongs to the function of its name with the nearest address. */
static u32 original_of(const struct builder *b, const struct keymap *names, const index_list *lists,
		       u32 id)
{
	const struct function *functions = b->profile->functions.at, *clone = &functions[id];
	u32 list = keymap_find(names, KEY(KEY_PTR(source_name(clone->name)), clone->entry.object)),
	    best = NONE;

	if (list == NONE)
		return NONE;
	vec_for_each(other, &lists[list])
		if (best == NONE ||
		    imaxabs(functions[*other].entry.offset - clone->entry.offset) <
			    imaxabs(functions[best].entry.offset - clone->entry.offset))
			best = *other;
	return best;
}

static u32 add_function_node(struct builder *b, u32 id)
{
	const struct function *function = &b->profile->functions.at[id];
	const struct object *object = function_object(b->profile, function);
	struct node node = {
		.name = function->name,
		.module = object ? object->name : NULL,
		.aliases = function->aliases,
		.defined = function->defined,
		.resolved = !object || function->traits & FUNCTION_RESOLVED,
		.from_code = function->traits & FUNCTION_FROM_CODE,
		.host = NONE,
	};

	if (!object)
		return add_node(b, KEY(KEY_PTR(node.name)), node);
	if (!(b->style & GRAPH_RAW))
		node.name = source_name(node.name);
	if (b->style & GRAPH_RAW ||
	    (!is_source_file(node.defined.file) && node.name == function->name))
		return add_node(b, KEY(KEY_PTR(node.name), id, 1), node);
	return add_node(
		b, KEY(KEY_PTR(node.name), KEY_PTR(node.module), KEY_PTR(node.defined.file)), node);
}

static bool is_clone(const struct builder *b, const struct function *function)
{
	return !(b->style & GRAPH_RAW) && source_name(function->name) != function->name;
}

/*
 * Add a node for each function of the source. Its clones, and its copies in other builds, share
 * it.
 */
void add_function_nodes(struct builder *b)
{
	const struct profile *profile = b->profile;
	index_list *lists = xcalloc(profile->functions.nr, sizeof(*lists));
	struct keymap names = {};

	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];

		if (is_clone(b, function))
			continue;
		b->graph->node_of[i] = add_function_node(b, i);
		vec_push(&lists[keymap_add(&names,
					   KEY(KEY_PTR(function->name), function->entry.object))],
			 i);
	}
	for (u32 i = 0; i < profile->functions.nr; i++) {
		const struct function *function = &profile->functions.at[i];
		u32 original = NONE;

		if (!is_clone(b, function))
			continue;
		if (!is_source_file(function->defined.file))
			original = original_of(b, &names, lists, i);
		b->graph->node_of[i] = original == NONE ? add_function_node(b, i) :
							  b->graph->node_of[original];
	}
	for (u32 i = 0; i < profile->functions.nr; i++)
		vec_free(&lists[i]);
	free(lists);
	keymap_free(&names);
}

/*
 * Each @host gets its own node for an inlined function. With a shared node, all the hosts would
 * seem to lead to each other's callees.
 */
u32 inlined_node(struct builder *b, u32 host, const struct frame *frame)
{
	struct node node = {
		.name = frame->name,
		.module = b->graph->nodes.at[host].module,
		.defined = frame->defined,
		.resolved = true,
		.host = host,
	};

	return add_node(b, KEY(KEY_PTR(node.name), KEY_PTR(node.defined.file), KEY_PAIR(host, 3)),
			node);
}
