// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/absent-modules.h"
#include "debuginfo/machine-code.h"
#include "debuginfo/run-queries.h"
#include "debuginfo/survey.h"
#include "debuginfo/symbol-lookup.h"
#include "util/intern.h"
#include "util/text.h"

struct surveyor {
	struct survey *survey;
	struct profile *profile;
	const struct survey_request *request;
	struct keymap entry_ids;
	index_list at_entry; /* the recorded function for each key of @entry_ids */
	u32 object;
	struct debug_file *file;
};

static struct key entry_key(struct location entry)
{
	return KEY(KEY_PAIR(entry.object, entry.init), entry.offset);
}

static bool is_in_init_text(const struct debug_file *file, u64 address)
{
	vec_for_each(section, &file->text)
		if (address - section->address < section->size)
			return section->init;
	return false;
}

/* Of several symbols at one address, prefers the one that has the source's @name. */
static const char *symbol_name(const struct debug_file *file, const struct elf_symbol *last,
			       const char *name)
{
	for (u32 i = last - file->symbols.at + 1;
	     name && i-- && file->symbols.at[i].address == last->address;)
		if (streq(file->symbols.at[i].name, name))
			return name;
	return intern(last->name);
}

/* Returns NONE for a symbol that is no function, such as the trampoline of a static call. */
static u32 add_symbol(struct surveyor *s, const struct dwarf_query *query)
{
	const struct elf_symbol *symbol = &s->file->symbols.at[query->id];
	struct frame own = query->frames.nr ? *query->frames.at : (struct frame){};
	bool is_hookable = code_is_hookable(s->file, symbol);
	struct location entry = { .object = s->object };
	struct function *function;
	u32 id;

	if ((!own.defined.file && !is_hookable) ||
	    !debug_file_locate(s->file, symbol->address, &entry))
		return NONE;
	/* Search by address, since the kernel may know the function by another of its names. */
	id = keymap_find(&s->entry_ids, entry_key(entry));
	if (id < s->at_entry.nr)
		id = s->at_entry.at[id];
	else
		id = profile_function(s->profile, symbol_name(s->file, symbol, own.name), entry);

	function = &s->profile->functions.at[id];
	function->defined = own.defined;
	function->traits |= is_hookable ? FUNCTION_HOOKABLE : 0;
	function->aliases = debug_file_aliases(s->file, symbol->address, function->name);
	vec_extend(&s->survey->is_init, id + 1);
	s->survey->is_init.at[id] = is_in_init_text(s->file, symbol->address);
	return id;
}

/* Adds the wanted functions that have code in the symbol @id. Returns whether there are any. */
static bool add_copies(struct surveyor *s, u32 id, const struct dwarf_query *query)
{
	const struct function *function = &s->profile->functions.at[id];
	const struct survey_request *request = s->request;
	struct function_id own = { source_name(function->name),
				   s->profile->objects.at[s->object].name, function->defined.file,
				   function->aliases };
	u32 nr = s->survey->copies.nr;

	if (request->wants(request->context, own))
		vec_push(&s->survey->copies, { own.name, function->defined, id });
	for (u32 i = 1; i < query->frames.nr; i++) {
		const struct frame *frame = &query->frames.at[i];
		struct function_id inlined = { frame->name, own.module, frame->defined.file };

		/* DWARF shows a split or recursive function as inlined into itself. */
		if (frame->name != query->frames.at->name && inlined.file &&
		    request->wants(request->context, inlined))
			vec_push(&s->survey->copies, { frame->name, frame->defined, id, true });
	}
	return s->survey->copies.nr > nr;
}

static void survey_file(struct surveyor *s)
{
	const struct elf_symbol *symbols = s->file->symbols.at;
	__cleanup(queries_free) query_list queries = {};
	__cleanup(queries_free) query_list for_lines = {};

	for (u32 i = 0; i < s->file->symbols.nr; i++)
		if (symbols[i].size &&
		    debug_file_symbol_at(s->file, symbols[i].address) == &symbols[i])
			vec_push(&queries, { symbols[i].address, i, QUERY_INLINED });
	run_queries(s->file, &queries);
	vec_for_each(query, &queries) {
		u32 id = add_symbol(s, query);

		if (id != NONE && add_copies(s, id, query) && s->request->with_lines)
			vec_push(&for_lines, { query->address, id, QUERY_LINES,
					       .size = symbols[query->id].size });
	}
	run_queries(s->file, &for_lines);
	vec_for_each(query, &for_lines)
		vec_for_each(line, &query->lines)
			vec_push(&s->survey->lines, *line);
}

static bool is_requested(const struct survey_request *request, const struct object *object)
{
	return object_needs_source(object) &&
	       (!request->modules->nr || module_matches(request->modules, object->name));
}

static void survey_objects(struct surveyor *s, struct debug_finder *finder, u32 nr_recorded)
{
	__autofree string_list lacking = {};
	const char *rejected = NULL;

	for (s->object = 0; s->object < s->profile->objects.nr; s->object++) {
		const struct object *object = &s->profile->objects.at[s->object];
		struct surveyed_object found = { .is_absent = s->object >= nr_recorded };

		s->file = NULL;
		if (is_requested(s->request, object)) {
			s->file = find_debug_file(finder, s->profile, s->object);
			found.lacks_file = !s->file;
		}
		if (s->file) {
			found.has_code = code_is_available(s->file);
			survey_file(s);
		} else if (found.lacks_file && object_is_vmlinux(object)) {
			s->survey->missing = finder_no_vmlinux(finder);
		} else if (found.lacks_file && (!found.is_absent || s->request->modules->nr)) {
			add_once(&lacking, object->name);
			rejected = rejected ?: finder->rejected;
		}
		vec_push(&s->survey->objects, found);
		debug_file_close(s->file);
	}
	if (lacking.nr && !s->survey->missing)
		s->survey->missing = finder_no_modules(finder, &lacking, rejected);
}

/* @profile has been through debuginfo_resolve(). The caller frees @survey. */
void survey_profile(struct survey *survey, struct profile *profile,
		    const struct survey_request *request)
{
	struct surveyor s = { survey, profile, request };
	u32 nr_recorded = profile->objects.nr;
	struct debug_finder finder;

	*survey = (struct survey){};
	for (u32 i = 0; i < profile->functions.nr; i++)
		if (keymap_add(&s.entry_ids, entry_key(profile->functions.at[i].entry)) ==
		    s.at_entry.nr)
			vec_push(&s.at_entry, i);

	finder_init(&finder, request->search, profile);
	/* The modules may lie beside the kernel's file, so that is found first. */
	for (u32 i = 0; i < nr_recorded; i++)
		if (object_is_vmlinux(&profile->objects.at[i]))
			debug_file_close(find_debug_file(&finder, profile, i));
	if (request->modules->nr)
		add_modules_named(profile, &finder, request->modules);
	else if (request->sources)
		add_modules_built_from(profile, &finder, request->sources);
	survey_objects(&s, &finder, nr_recorded);

	finder_free(&finder);
	keymap_free(&s.entry_ids);
	vec_free(&s.at_entry);
}

void survey_free(struct survey *survey)
{
	vec_free(&survey->objects);
	vec_free(&survey->copies);
	vec_free(&survey->is_init);
	vec_free(&survey->lines);
}
