// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "debuginfo/by-name.h"
#include "debuginfo/guess-module.h"

struct module_guess {
	struct function *function;
	const char *module; /* NULL if no module defines the name, or if two tie */
	u32 nr_matches; /* how many of the wanted names that module defines */
};

typedef VEC(struct module_guess) guess_list;

static int guess_cmp(const void *left, const void *right)
{
	const struct module_guess *a = left, *b = right;

	return strcmp(a->function->name, b->function->name);
}

static void find_in_table(Elf *elf, Elf_Scn *table, u32 names, const guess_list *guesses,
			  index_list *found)
{
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		struct function wanted = {};
		const struct module_guess *guess;

		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
			wanted.name = elf_strptr(elf, names, symbol.st_name);
		guess = wanted.name ? bsearch(&(struct module_guess){ &wanted }, guesses->at,
					      guesses->nr, sizeof(*guess), guess_cmp) :
				      NULL;
		if (guess)
			vec_push(found, guess - guesses->at);
	}
}

/*
 * Returns the @guesses whose function is defined in @path. Reads only the symbol table, since
 * there are thousands of modules.
 */
static index_list find_in_file(const char *path, const guess_list *guesses)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);
	Elf_Scn *section = NULL;
	index_list found = {};
	GElf_Shdr header;

	while (elf && (section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
			find_in_table(elf, section, header.sh_link, guesses, &found);
	elf_end(elf);
	if (fd >= 0)
		close(fd);
	return found;
}

static void try_module_file(guess_list *guesses, const char *path)
{
	index_list found = find_in_file(path, guesses);
	const char *module = module_name_of(path);

	vec_for_each(id, &found) {
		struct module_guess *guess = &guesses->at[*id];

		if (found.nr > guess->nr_matches)
			*guess = (struct module_guess){ guess->function, module, found.nr };
		else if (found.nr == guess->nr_matches && module != guess->module)
			guess->module = NULL;
	}
	vec_free(&found);
}

void guess_modules(struct profile *profile, u32 vmlinux, struct debug_finder *finder)
{
	guess_list guesses = {};

	vec_for_each(function, &profile->functions)
		if (needs_location(function, vmlinux))
			vec_push(&guesses, { function });
	vec_sort(&guesses, guess_cmp);
	for (u32 i = 0; guesses.nr && finder_module_file(finder, i); i++)
		try_module_file(&guesses, finder_module_file(finder, i));
	vec_for_each(guess, &guesses)
		if (guess->module)
			guess->function->entry.object = profile_object(profile, guess->module, 1);
	profile_reindex(profile);
	vec_free(&guesses);
}
