// SPDX-License-Identifier: GPL-2.0-only
#include <gelf.h>

#include "debuginfo/machine-code.h"
#include "debuginfo/symbol-lookup.h"

bool code_is_available(const struct debug_file *file)
{
	vec_for_each(section, &file->text)
		if (section->size)
			return file->arch && file->arch->decode && section->code;
	return false;
}

static int relocation_cmp(const void *left, const void *right)
{
	const struct code_relocation *a = left, *b = right;

	return CMP(a->address, b->address);
}

static void add_relocations(struct debug_file *file, Elf_Scn *section, const GElf_Shdr *header)
{
	Elf_Scn *table = elf_getscn(file->elf, header->sh_link);
	Elf_Data *data = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
	GElf_Shdr code, table_header, home;
	GElf_Sym symbol;
	GElf_Rela rela;

	if (!data || !symbols || !gelf_getshdr(table, &table_header) ||
	    !gelf_getshdr(elf_getscn(file->elf, header->sh_info), &code) ||
	    !(code.sh_flags & SHF_EXECINSTR))
		return;
	for (int i = 0; gelf_getrela(data, i, &rela); i++) {
		struct code_relocation found = { .address = code.sh_addr + rela.r_offset };

		if (!gelf_getsym(symbols, GELF_R_SYM(rela.r_info), &symbol))
			continue;
		if (symbol.st_shndx == SHN_UNDEF)
			found.external =
				elf_strptr(file->elf, table_header.sh_link, symbol.st_name);
		else if (gelf_getshdr(elf_getscn(file->elf, symbol.st_shndx), &home))
			found.target = home.sh_addr + symbol.st_value + rela.r_addend +
				       file->arch->relocation_bias;
		vec_push(&file->relocations, found);
	}
}

/* In a module, the target of a branch to another section is only in a relocation. */
static void relocate(struct debug_file *file, struct branch_insn *branch)
{
	struct code_relocation wanted = { .address = branch->end - 4 }, *found;
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	if (!file->relocations.nr) {
		while ((section = elf_nextscn(file->elf, section)))
			if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA)
				add_relocations(file, section, &header);
		vec_push(&file->relocations, { .address = UINT64_MAX });
		vec_sort(&file->relocations, relocation_cmp);
	}
	found = bsearch(&wanted, file->relocations.at, file->relocations.nr, sizeof(wanted),
			relocation_cmp);
	if (found) {
		branch->target = found->target;
		branch->external = found->external;
	}
}

static struct branch_insn branch_of(struct debug_file *file, u64 end,
				    const struct instruction *instruction)
{
	struct branch_insn branch = { end, instruction->kind == INSN_JUMP };

	if (instruction->is_direct) {
		branch.target = end + instruction->distance;
		if (file->is_module && instruction->is_far)
			relocate(file, &branch);
	}
	return branch;
}

/* The running kernel calls trampolines and modules directly, in place of a hook or a pointer. */
static bool leaves_image(const struct debug_file *file, const struct branch_insn *branch)
{
	return file->is_patched && branch->target && !debug_file_code(file, branch->target, 1);
}

/* Adds a call, or a jump that leaves the function. */
static void add_branch(struct debug_file *file, const struct elf_symbol *symbol, u64 end,
		       const struct instruction *instruction, struct function_body *body)
{
	struct branch_insn branch = branch_of(file, end, instruction);

	if (leaves_image(file, &branch)) {
		if (!branch.is_jump && end - symbol->address <= file->arch->hook_size)
			branch.external = "__fentry__";
		branch.target = 0;
	}
	if (!branch.is_jump || branch.target - symbol->address >= symbol->size)
		vec_push(&body->branches, branch);
}

static bool decode(struct debug_file *file, const struct elf_symbol *symbol, u64 size,
		   struct function_body *body)
{
	const u8 *code = code_is_available(file) ? debug_file_code(file, symbol->address, size) :
						   NULL;
	struct instruction instruction;

	if (!code || !size)
		return false;
	for (u64 at = 0; at < size; at += instruction.size) {
		if (!file->arch->decode((struct bytes){ code + at, code + size }, &instruction))
			return false;
		if (instruction.kind == INSN_RETURN)
			body->traits |= FUNCTION_RETURNS;
		else if (instruction.kind == INSN_NOP)
			body->nr_nops++;
		else if (instruction.kind != INSN_OTHER)
			add_branch(file, symbol, symbol->address + at + instruction.size,
				   &instruction, body);
	}
	return true;
}

bool code_read(struct debug_file *file, const struct elf_symbol *symbol, struct function_body *body)
{
	return decode(file, symbol, symbol->size, body);
}

/* Decodes one instruction that lies before @end. @branch has a target if it is a direct one. */
bool code_read_instruction(struct debug_file *file, u64 address, u64 end,
			   struct instruction *instruction, struct branch_insn *branch)
{
	const u8 *code = code_is_available(file) ? debug_file_code(file, address, end - address) :
						   NULL;

	if (!code ||
	    !file->arch->decode((struct bytes){ code, code + (end - address) }, instruction))
		return false;
	*branch = branch_of(file, address + instruction->size, instruction);
	return true;
}

static bool calls_fentry(const struct debug_file *file, const struct branch_insn *branch)
{
	const struct elf_symbol *target = debug_file_symbol_at(file, branch->target);

	return streq(branch->external ?: target ? target->name : "", "__fentry__");
}

/*
 * Returns the address after the idle hook of the function at @entry, or else @entry. An instruction
 * of four bytes may come first, as the mark of a target for indirect calls.
 */
u64 code_after_hook(struct debug_file *file, u64 entry)
{
	const u8 *code = code_is_available(file) ? debug_file_code(file, entry, 8) : NULL;

	if (code && !memcmp(code, &file->arch->idle_hook, 4))
		return entry + file->arch->hook_size - 4;
	if (code && !memcmp(code + 4, &file->arch->idle_hook, 4))
		return entry + file->arch->hook_size;
	return entry;
}

static bool has_compilers_hook(struct debug_file *file, const struct elf_symbol *symbol)
{
	struct function_body start = {};
	bool has_hook;

	decode(file, symbol, MIN(symbol->size, file->arch->hook_size), &start);
	if (file->arch->hook_nops)
		has_hook = start.nr_nops >= file->arch->hook_nops;
	else
		has_hook = start.branches.nr && calls_fentry(file, start.branches.at);
	vec_free(&start.branches);
	return has_hook;
}

/*
 * ftrace turns the hooks into no-ops at boot, but after clang, objtool does so in the build.
 * Elsewhere, such a no-op is a static branch.
 */
static bool hooks_are_idle(struct debug_file *file)
{
	if (file->is_patched)
		return true;
	if (file->hooks == HOOKS_UNKNOWN) {
		u32 nr = 0;

		while (nr < file->symbols.nr && !has_compilers_hook(file, &file->symbols.at[nr]))
			nr++;
		file->hooks = nr < file->symbols.nr ? HOOKS_CALL : HOOKS_IDLE;
	}
	return file->hooks == HOOKS_IDLE;
}

/* Does the function start with an ftrace patch site? */
bool code_is_hookable(struct debug_file *file, const struct elf_symbol *symbol)
{
	return code_is_available(file) &&
	       (has_compilers_hook(file, symbol) ||
		(code_after_hook(file, symbol->address) != symbol->address &&
		 hooks_are_idle(file)));
}
