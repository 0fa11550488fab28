// SPDX-License-Identifier: GPL-2.0-only
#include "graph/diff-match.h"
#include "util/intern.h"

/* Each architecture has its own name for the entry of a system call. */
static const char *const syscall_prefixes[] = { "__x64_sys_", "__arm64_sys_", "__riscv_sys_",
						"__s390x_sys_" };

/* On x86 the entry of a system call without arguments is an alias of this function. */
#define SYSCALL_BODY "__do_sys_"

struct diff_matcher {
	struct graph *diff;
	struct keymap bodies; /* system calls whose entry and body are two functions on some side */
	struct keymap shared_names;
	struct keymap ids;
};

static const char *syscall_entered_by(const char *function)
{
	for (size_t i = 0; i < ARRAY_SIZE(syscall_prefixes); i++)
		if (skip_prefix(function, syscall_prefixes[i]))
			return intern(skip_prefix(function, syscall_prefixes[i]));
	return NULL;
}

static void find_bodies(struct diff_matcher *m, const struct graph *graph)
{
	__cleanup(keymap_free) struct keymap entries = {};

	vec_for_each(node, &graph->nodes)
		if (node_has_edges(node) && syscall_entered_by(node->name))
			keymap_add(&entries, KEY(KEY_PTR(syscall_entered_by(node->name))));
	vec_for_each(node, &graph->nodes) {
		const char *syscall = skip_prefix(node->name, SYSCALL_BODY);

		if (syscall && node_has_edges(node) &&
		    keymap_find(&entries, KEY(KEY_PTR(intern(syscall)))) != NONE)
			keymap_add(&m->bodies, KEY(KEY_PTR(intern(syscall))));
	}
}

/* The name that a function has on every architecture. */
static const char *portable_name(const struct diff_matcher *m, const char *name)
{
	const char *syscall = syscall_entered_by(name), *body = skip_prefix(name, SYSCALL_BODY);

	if (body && keymap_find(&m->bodies, KEY(KEY_PTR(intern(body)))) == NONE)
		syscall = body;
	return syscall ? internf("sys_%s", syscall) : name;
}

static struct key key_of(const struct diff_matcher *m, const struct graph *graph,
			 const struct node *node, bool with_file)
{
	const char *host = node->host == NONE ? NULL :
						portable_name(m, graph->nodes.at[node->host].name);

	return KEY(KEY_PTR(portable_name(m, node->name)), KEY_PTR(host),
		   with_file ? KEY_PTR(node->defined.file ?: node->module) : 0);
}

/*
 * Note the names that several functions of @graph have. Such functions are matched by name and
 * file. All others are matched by name alone, since files move between releases.
 */
static void find_shared_names(struct diff_matcher *m, const struct graph *graph)
{
	__cleanup(keymap_free) struct keymap seen = {};

	vec_for_each(node, &graph->nodes) {
		u32 nr = seen.keys.nr;

		if (node_has_edges(node) && keymap_add(&seen, key_of(m, graph, node, false)) < nr)
			keymap_add(&m->shared_names, key_of(m, graph, node, false));
	}
}

static u32 match_node(struct diff_matcher *m, const struct graph *graph, u32 index)
{
	const struct node *node = &graph->nodes.at[index];
	bool shared = keymap_find(&m->shared_names, key_of(m, graph, node, false)) != NONE;
	u32 host = node->host == NONE ? NONE : match_node(m, graph, node->host);
	u32 id = keymap_add(&m->ids, key_of(m, graph, node, shared));
	struct node *match;

	if (id == m->diff->nodes.nr)
		vec_push(&m->diff->nodes, { .resolved = true, .host = host });
	match = &m->diff->nodes.at[id];
	match->name = node->name;
	match->module = node->module;
	if (node->defined.file)
		match->defined = node->defined;
	return id;
}

/* The diff's counts are those of both sides together. They only say what was counted. */
static void add_side(struct diff_matcher *m, struct diff_side *side)
{
	const struct graph *graph = side->view->graph;

	side->node_of = xcalloc(graph->nodes.nr, sizeof(*side->node_of));
	side->edge_of = xcalloc(graph->edges.nr, sizeof(*side->edge_of));
	for (u32 i = 0; i < graph->nodes.nr; i++) {
		const struct node *node = &graph->nodes.at[i];

		side->node_of[i] = node_has_edges(node) || node->on_path ? match_node(m, graph, i) :
									   NONE;
		if (side->node_of[i] != NONE)
			m->diff->nodes.at[side->node_of[i]].calls += node->calls;
	}
	vec_for_each(edge, &graph->edges) {
		struct graph_edge *match =
			graph_add_edge(m->diff, side->node_of[edge->from], side->node_of[edge->to]);

		side->edge_of[edge - graph->edges.at] = match - m->diff->edges.at;
		match->calls += edge->calls;
		match->traffic += edge->traffic;
		match->kinds |= edge->kinds;
		match->contexts |= edge->contexts;
	}
}

void match_graphs(struct graph *diff, struct diff_side *sides)
{
	struct diff_matcher m = { diff };

	for (int i = 0; i < NR_SIDES; i++)
		find_bodies(&m, sides[i].view->graph);
	for (int i = 0; i < NR_SIDES; i++)
		find_shared_names(&m, sides[i].view->graph);
	/* The later side names the functions. */
	add_side(&m, &sides[SIDE_BEFORE]);
	add_side(&m, &sides[SIDE_AFTER]);
	graph_connect(diff);
	keymap_free(&m.bodies);
	keymap_free(&m.shared_names);
	keymap_free(&m.ids);
}
