// SPDX-License-Identifier: GPL-2.0-only
/*
 * Most tracers do not say which module a function is in. A name that vmlinux lacks
 * goes to the module that has it and the most of the other such names.
 */
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "debuginfo/by-name.h"
#include "debuginfo/guess-module.h"

struct stray {
	struct function *function;
	const char *module; /* NULL if there is none, or no best one */
	u32 support; /* how many strays that has */
};

typedef VEC(struct stray) stray_list;

static int stray_cmp(const void *left, const void *right)
{
	const struct stray *a = left, *b = right;

	return strcmp(a->function->name, b->function->name);
}

static void find_in_table(Elf *elf, Elf_Scn *table, u32 names, const stray_list *strays,
			  index_list *found)
{
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		struct function wanted = {};
		const struct stray *stray;

		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
			wanted.name = elf_strptr(elf, names, symbol.st_name);
		stray = wanted.name ? bsearch(&(struct stray){ &wanted }, strays->at, strays->nr,
					      sizeof(*stray), stray_cmp) :
				      NULL;
		if (stray)
			vec_push(found, stray - strays->at);
	}
}

/* Only the symbol table is read, since there are thousands of files. */
static index_list find_in_file(const char *path, const stray_list *strays)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);
	Elf_Scn *section = NULL;
	index_list found = {};
	GElf_Shdr header;

	while (elf && (section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
			find_in_table(elf, section, header.sh_link, strays, &found);
	elf_end(elf);
	if (fd >= 0)
		close(fd);
	return found;
}

static void offer(stray_list *strays, const char *path)
{
	index_list found = find_in_file(path, strays);
	const char *module = module_name_of(path);

	vec_for_each(id, &found) {
		struct stray *stray = &strays->at[*id];

		if (found.nr > stray->support)
			*stray = (struct stray){ stray->function, module, found.nr };
		else if (found.nr == stray->support && module != stray->module)
			stray->module = NULL;
	}
	vec_free(&found);
}

void strays_find_modules(struct profile *profile, u32 vmlinux, struct finder *finder)
{
	stray_list strays = {};

	vec_for_each(function, &profile->functions)
		if (needs_place(function, vmlinux))
			vec_push(&strays, { function });
	vec_sort(&strays, stray_cmp);
	for (u32 i = 0; strays.nr && finder_module_file(finder, i); i++)
		offer(&strays, finder_module_file(finder, i));
	vec_for_each(stray, &strays)
		if (stray->module)
			stray->function->entry.object = profile_object(profile, stray->module, 1);
	profile_reindex(profile);
	vec_free(&strays);
}
