// SPDX-License-Identifier: GPL-2.0-only
/* Branches from x86-64 machine code, which unlike DWARF also covers assembly. */
#include <gelf.h>

#include "debuginfo/branch.h"

#ifdef HAVE_ZYDIS
#include <Zydis/Zydis.h>

/* The hook comes first, or after an endbr64. */
#define HOOK_ROOM 9

bool code_is_available(const struct debug_file *file)
{
	vec_for_each(section, &file->text)
		if (section->size)
			return file->is_x86 && section->code;
	return false;
}

static int relocation_cmp(const void *left, const void *right)
{
	const struct relocation *a = left, *b = right;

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
		struct relocation found = { .address = code.sh_addr + rela.r_offset };

		if (!gelf_getsym(symbols, GELF_R_SYM(rela.r_info), &symbol))
			continue;
		/* A branch counts from the end of its four bytes of displacement. */
		if (symbol.st_shndx == SHN_UNDEF)
			found.external =
				elf_strptr(file->elf, table_header.sh_link, symbol.st_name);
		else if (gelf_getshdr(elf_getscn(file->elf, symbol.st_shndx), &home))
			found.target = home.sh_addr + symbol.st_value + rela.r_addend + 4;
		vec_push(&file->relocations, found);
	}
}

/* In a module, a branch to another section is a hole that the kernel fills. */
static void relocate(struct debug_file *file, struct branch *branch)
{
	struct relocation wanted = { .address = branch->end - 4 }, *found;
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

static bool is_branch(const ZydisDecodedInstruction *instruction)
{
	return instruction->mnemonic == ZYDIS_MNEMONIC_CALL ||
	       (instruction->mnemonic >= ZYDIS_MNEMONIC_JB &&
		instruction->mnemonic <= ZYDIS_MNEMONIC_JZ);
}

static void add_branch(struct debug_file *file, const struct symbol *symbol, u64 end,
		       const ZydisDecodedInstruction *instruction, struct body *body)
{
	struct branch branch = { end, instruction->mnemonic != ZYDIS_MNEMONIC_CALL };

	if (instruction->raw.imm[0].is_relative) {
		branch.target = end + instruction->raw.imm[0].value.s;
		if (file->is_module && instruction->raw.imm[0].size == 32)
			relocate(file, &branch);
	}
	if (!branch.is_jump || branch.target - symbol->address >= symbol->size)
		vec_push(&body->branches, branch);
}

static bool decode(struct debug_file *file, const struct symbol *symbol, u64 size,
		   struct body *body)
{
	const u8 *code = code_is_available(file) ? debug_file_code(file, symbol->address, size) :
						   NULL;
	ZydisDecodedInstruction instruction;
	ZydisDecoder decoder;

	if (!code || !size)
		return false;
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);

	for (u64 at = 0; at < size; at += instruction.length) {
		if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, NULL, code + at, size - at,
							      &instruction)))
			return false;
		if (instruction.mnemonic == ZYDIS_MNEMONIC_RET)
			body->traits |= FUNCTION_RETURNS;
		else if (is_branch(&instruction))
			add_branch(file, symbol, symbol->address + at + instruction.length,
				   &instruction, body);
	}
	return true;
}

bool code_read(struct debug_file *file, const struct symbol *symbol, struct body *body)
{
	return decode(file, symbol, symbol->size, body);
}

bool code_is_hookable(struct debug_file *file, const struct symbol *symbol)
{
	const struct symbol *target;
	struct body start = {};
	const char *name = NULL;

	decode(file, symbol, MIN(symbol->size, HOOK_ROOM), &start);
	if (start.branches.nr) {
		target = debug_file_symbol_at(file, start.branches.at->target);
		name = start.branches.at->external ?: target ? target->name : NULL;
	}
	vec_free(&start.branches);
	return name && streq(name, "__fentry__");
}

#else

bool code_is_available(const struct debug_file *file)
{
	return false;
}

bool code_read(struct debug_file *file, const struct symbol *symbol, struct body *body)
{
	return false;
}

bool code_is_hookable(struct debug_file *file, const struct symbol *symbol)
{
	return false;
}

#endif
