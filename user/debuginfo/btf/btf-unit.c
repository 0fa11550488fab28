// SPDX-License-Identifier: GPL-2.0-only
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <dwarf.h>
#include <unistd.h>

#include "debuginfo/btf/btf-unit.h"
#include "debuginfo/symbol-lookup.h"
#include "util/intern.h"
#include "util/own-paths.h"
#include "util/tempfile.h"

#define MAX_TAGS 16

/* A type's label is its id in BTF. */
struct translator {
	struct debug_file *file;
	const struct btf *btf;
	struct dwarf_writer writer;
};

static const char *name_at(const struct translator *t, u32 offset)
{
	return btf__name_by_offset(t->btf, offset);
}

/* A tag such as __user is no part of the type. */
static u32 untagged(const struct translator *t, u32 id)
{
	const struct btf_type *type = btf__type_by_id(t->btf, id);

	for (int i = 0; type && btf_is_type_tag(type) && i < MAX_TAGS; i++) {
		id = type->type;
		type = btf__type_by_id(t->btf, id);
	}
	return type ? id : 0;
}

static u32 encoding_of(const struct btf_type *type)
{
	if (btf_is_float(type))
		return DW_ATE_float;
	if (btf_is_any_enum(type))
		return btf_kflag(type) ? DW_ATE_signed : DW_ATE_unsigned;
	if (btf_int_encoding(type) & BTF_INT_BOOL)
		return DW_ATE_boolean;
	if (btf_int_encoding(type) & BTF_INT_SIGNED)
		return type->size == 1 ? DW_ATE_signed_char : DW_ATE_signed;
	return type->size == 1 ? DW_ATE_unsigned_char : DW_ATE_unsigned;
}

static struct die_fields child_of(const struct translator *t, const struct btf_type *type, u32 i)
{
	if (btf_is_array(type))
		return (struct die_fields){ DW_TAG_subrange_type,
					    .count = btf_array(type)->nelems };
	if (btf_is_enum64(type))
		return (struct die_fields){ DW_TAG_enumerator,
					    .name = name_at(t, btf_enum64(type)[i].name_off),
					    .value = btf_enum64_value(&btf_enum64(type)[i]) };
	if (btf_is_enum(type))
		return (struct die_fields){ DW_TAG_enumerator,
					    .name = name_at(t, btf_enum(type)[i].name_off),
					    .value = btf_kflag(type) ?
							     (s64)btf_enum(type)[i].val :
							     (s64)(u32)btf_enum(type)[i].val };
	return (struct die_fields){ DW_TAG_member,
				    .name = name_at(t, btf_members(type)[i].name_off),
				    .type = untagged(t, btf_members(type)[i].type),
				    .bit_offset = btf_member_bit_offset(type, i),
				    .bit_size = btf_member_bitfield_size(type, i) };
}

static int tag_of(const struct btf_type *type)
{
	static const int tags[] = {
		[BTF_KIND_INT] = DW_TAG_base_type,
		[BTF_KIND_FLOAT] = DW_TAG_base_type,
		[BTF_KIND_PTR] = DW_TAG_pointer_type,
		[BTF_KIND_ARRAY] = DW_TAG_array_type,
		[BTF_KIND_STRUCT] = DW_TAG_structure_type,
		[BTF_KIND_UNION] = DW_TAG_union_type,
		[BTF_KIND_ENUM] = DW_TAG_enumeration_type,
		[BTF_KIND_ENUM64] = DW_TAG_enumeration_type,
		[BTF_KIND_TYPEDEF] = DW_TAG_typedef,
		[BTF_KIND_VOLATILE] = DW_TAG_volatile_type,
		[BTF_KIND_CONST] = DW_TAG_const_type,
		[BTF_KIND_RESTRICT] = DW_TAG_restrict_type,
		[BTF_KIND_FUNC_PROTO] = DW_TAG_subroutine_type,
	};

	if (btf_is_fwd(type))
		return btf_kflag(type) ? DW_TAG_union_type : DW_TAG_structure_type;
	return (btf_kind(type) < ARRAY_SIZE(tags) ? tags[btf_kind(type)] : 0) ?:
		       DW_TAG_unspecified_type;
}

static void add_type(struct translator *t, u32 id)
{
	const struct btf_type *type = btf__type_by_id(t->btf, id);
	struct die_fields fields = { tag_of(type), .name = name_at(t, type->name_off),
				     .is_declaration = btf_is_fwd(type) };
	u32 nr_children = btf_is_array(type);

	if (btf_is_ptr(type) || btf_is_typedef(type) || btf_is_mod(type))
		fields.type = untagged(t, type->type);
	if (btf_is_array(type))
		fields.type = untagged(t, btf_array(type)->type);
	if (btf_is_ptr(type))
		fields.byte_size = sizeof(u64);
	if (btf_is_int(type) || btf_is_float(type) || btf_is_any_enum(type)) {
		fields.byte_size = type->size;
		fields.encoding = encoding_of(type);
	}
	if (btf_is_composite(type))
		fields.byte_size = type->size;
	if (btf_is_composite(type) || btf_is_any_enum(type))
		nr_children = btf_vlen(type);
	fields.has_children = nr_children;

	dwarf_writer_label(&t->writer, id);
	dwarf_writer_add(&t->writer, fields);
	for (u32 i = 0; i < nr_children; i++)
		dwarf_writer_add(&t->writer, child_of(t, type, i));
	if (nr_children)
		dwarf_writer_end_children(&t->writer);
}

/* Writes where word number @index of the arguments lies on entry. */
static struct bytes parameter_location(const struct arch *arch, u32 index, u8 ops[3])
{
	u32 offset = arch->pushed_by_call + (index - arch->nr_argument_registers) * sizeof(u64);

	if (index < arch->nr_argument_registers) {
		ops[0] = DW_OP_reg0 + arch->argument_registers[index];
		return (struct bytes){ ops, ops + 1 };
	}
	ops[0] = DW_OP_breg0 + arch->stack_pointer;
	ops[1] = offset | 0x80;
	ops[2] = offset >> 7;
	return (struct bytes){ ops, ops + 3 };
}

static void add_function(struct translator *t, const struct elf_symbol *symbol,
			 const struct btf_type *prototype)
{
	/* A clone takes its arguments as the compiler likes, and a large result takes a register. */
	bool is_usual = !strchr(symbol->name, '.') &&
			(!prototype->type || btf__resolve_size(t->btf, prototype->type) <= 16);

	dwarf_writer_add(&t->writer,
			 (struct die_fields){ DW_TAG_subprogram, true,
					      source_name(intern(symbol->name)), symbol->source,
					      untagged(t, prototype->type),
					      .low_pc = symbol->address });
	/* The "..." of a variadic function has no type. */
	for (u32 i = 0, word = 0; i < btf_vlen(prototype) && btf_params(prototype)[i].type; i++) {
		const struct btf_param *parameter = &btf_params(prototype)[i];
		struct die_fields fields = { DW_TAG_formal_parameter,
					     .name = name_at(t, parameter->name_off),
					     .type = untagged(t, parameter->type) };
		u64 size = btf__resolve_size(t->btf, parameter->type);
		u8 ops[3];

		/* A struct of two words takes two registers. Larger ones follow other rules. */
		if (size - 1 >= sizeof(u64))
			is_usual &= size - 1 < 2 * sizeof(u64) &&
				    word + 2 <= t->file->arch->nr_argument_registers;
		if (is_usual && size <= sizeof(u64))
			fields.location = parameter_location(t->file->arch, word, ops);
		else
			fields.description = is_usual ? "kept in pieces" : "not placed by BTF";
		word += 1 + (size > sizeof(u64));
		dwarf_writer_add(&t->writer, fields);
	}
	dwarf_writer_end_children(&t->writer);
}

/* BTF has one function of a name, so it does not tell apart static ones of several files. */
static bool is_ambiguous(struct debug_file *file, const struct elf_symbol *symbol, const char *name)
{
	__autofree symbol_list same = debug_file_symbols_named(file, symbol->name);
	__autofree symbol_list plain = debug_file_symbols_named(file, name);

	return same.nr > 1 || plain.nr > 1;
}

static void add_functions(struct translator *t, const index_list *symbols)
{
	const struct btf *base = btf__base_btf(t->btf);
	__cleanup(keymap_free) struct keymap names = {};
	__autofree index_list prototypes = {};

	for (u32 id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(t->btf); id++) {
		const struct btf_type *type = btf__type_by_id(t->btf, id);

		if (!btf_is_func(type))
			continue;
		if (keymap_add(&names, KEY(KEY_PTR(intern(name_at(t, type->name_off) ?: "")))) ==
		    prototypes.nr)
			vec_push(&prototypes, type->type);
	}
	vec_for_each(id, symbols) {
		const struct elf_symbol *symbol = &t->file->symbols.at[*id], *alias;
		const struct btf_type *prototype = NULL;

		/* BTF may know the function by another of its names. */
		for (alias = debug_file_symbol_at(t->file, symbol->address);
		     !prototype && alias >= t->file->symbols.at &&
		     alias->address == symbol->address;
		     alias--) {
			const char *name = source_name(intern(alias->name));
			u32 found = keymap_find(&names, KEY(KEY_PTR(name)));

			if (found < prototypes.nr && !is_ambiguous(t->file, alias, name))
				prototype = btf__type_by_id(t->btf, prototypes.at[found]);
		}
		if (prototype && btf_is_func_proto(prototype))
			add_function(t, symbol, prototype);
	}
}

/* Any enum may name the values of a plain integer, and any integer be a system call's parameter. */
static bool is_wanted(const struct translator *t, u32 id, const char *wanted)
{
	const struct btf_type *type = btf__type_by_id(t->btf, id);
	const struct btf_type *bare =
		btf_is_typedef(type) ? btf__type_by_id(t->btf, btf__resolve_type(t->btf, id)) :
				       type;

	return btf_is_any_enum(type) || (bare && btf_is_int(bare)) ||
	       ((btf_is_composite(type) || btf_is_typedef(type)) && type->name_off &&
		strstr(wanted, name_at(t, type->name_off)));
}

/* Adds the @wanted types, and then all that are used. */
static void add_types(struct translator *t, const char *wanted)
{
	for (u32 id = 1; id < btf__type_cnt(t->btf); id++)
		if (is_wanted(t, id, wanted))
			add_type(t, id);
	for (u32 i = 0; i < t->writer.references.nr; i++)
		if (!dwarf_writer_has(&t->writer, t->writer.references.at[i].label))
			add_type(t, t->writer.references.at[i].label);
}

/* Before its version 1.4, libbpf takes a module's BTF only from a file. */
static struct btf *parse(struct bytes data, struct btf *base)
{
	int fd = bytes_left(&data) ? tempfile_in_memory() : -1;
	struct btf *btf = NULL;

	if (fd < 0)
		return NULL;
	if (write(fd, data.at, bytes_left(&data)) == (ssize_t)bytes_left(&data))
		btf = btf__parse_raw_split(internf(OWN_DESCRIPTORS "/%d", fd), base);
	close(fd);
	return libbpf_get_error(btf) ? NULL : btf;
}

bool btf_unit_open(struct memory_unit *unit, struct debug_file *file, struct bytes kernel,
		   const index_list *symbols, const char *wanted)
{
	struct btf *base = NULL, *btf = NULL;
	struct translator t = { file };
	bool is_open = false;

	libbpf_set_print(NULL);
	/* A module from outside the tree may bring the part of the kernel's BTF that it needs. */
	if (file->is_module && file->btf.at)
		base = parse(file->btf_base.at ? file->btf_base : kernel, NULL);
	if (base || !file->is_module)
		btf = parse(file->btf, base);
	if (btf) {
		t.btf = btf;
		dwarf_writer_start(&t.writer);
		add_functions(&t, symbols);
		add_types(&t, wanted);
		is_open = !dwarf_writer_finish(&t.writer, unit);
	}
	btf__free(btf);
	btf__free(base);
	return is_open;
}
