// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/expressions.h"
#include "debuginfo/probe/plan-struct.h"
#include "debuginfo/probe/secrets.h"
#include "debuginfo/probe/value-types.h"
#include "util/error.h"
#include "util/intern.h"
#include "util/text.h"

/* Is @parameter a pointer to the traced struct? @structure may then be only a declaration. */
bool points_to_struct(struct planner *planner, Dwarf_Die *parameter, Dwarf_Die *structure)
{
	u32 size = planner->trace->struct_size;
	Dwarf_Die type;

	return die_type(parameter, &type) && die_peel_type(&type, &type) == DW_TAG_pointer_type &&
	       die_type(&type, &type) && die_peel_type(&type, structure) == DW_TAG_structure_type &&
	       die_is_named(structure, planner->request->structure) &&
	       /* Private structs of different files may share a name. */
	       (!size || dwarf_hasattr(structure, DW_AT_declaration) ||
		die_size(structure) == size);
}

static void add_layout(struct trace *trace, Dwarf_Die *structure)
{
	for_each_child(member, structure) {
		Dwarf_Die type;

		if (dwarf_tag(&member) == DW_TAG_member && die_type(&member, &type))
			vec_push(&trace->layout,
				 { intern(dwarf_diename(&member) ?: "(anonymous)"),
				   { type_name(&type), .bits = die_number(&member, DW_AT_bit_size,
									  8 * die_size(&type)) },
				   member_bit_offset(&member) });
	}
}

static bool is_aggregate(Dwarf_Die *type, Dwarf_Die *bare)
{
	int tag = die_peel_type(type, bare);

	return tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

/* The kinds of member that are, or may be, an address. */
enum { HOLDS_POINTER = BIT(0), HOLDS_LONG = BIT(1) };

static u32 address_kind(Dwarf_Die *bare)
{
	Dwarf_Die item = *bare;

	if (dwarf_tag(bare) == DW_TAG_array_type && die_type(bare, &item))
		die_peel_type(&item, &item);
	if (dwarf_tag(&item) == DW_TAG_pointer_type)
		return HOLDS_POINTER;
	/*
	 * The kernel keeps addresses in unsigned longs. Its u64 is a long long, and is not
	 * matched.
	 */
	return die_is_named(bare, "long unsigned int") || die_is_named(bare, "unsigned long") ?
		       HOLDS_LONG :
		       0;
}

/* Returns how many integers and enums @type contains, and adds its HOLDS_* flags to @holds. */
static u32 count_numbers(Dwarf_Die *type, u32 *holds, u32 depth)
{
	Dwarf_Die bare, inner;
	u32 nr = 0;

	if (!is_aggregate(type, &bare)) {
		*holds |= address_kind(&bare);
		return dwarf_tag(&bare) == DW_TAG_base_type ||
		       dwarf_tag(&bare) == DW_TAG_enumeration_type;
	}
	for_each_child(member, &bare)
		if (depth < MAX_NESTING && die_type(&member, &inner))
			nr += count_numbers(&inner, holds, depth + 1);
	return nr;
}

/*
 * Chooses the member of a union to capture: the one with the most numbers, which tells most.
 * Returns NULL if any member holds a pointer, since the others would reveal the halves of an
 * address. For the same reason a member with an unsigned long is preferred: an address is
 * recognised, and hidden, only when whole.
 */
static void *best_union_member(Dwarf_Die *aggregate)
{
	u32 all_hold = 0;
	void *best = NULL;
	u64 most = 0;

	for_each_child(member, aggregate) {
		Dwarf_Die type;
		u32 holds = 0, nr = die_type(&member, &type) ? count_numbers(&type, &holds, 0) : 0;
		u64 rank = KEY_PAIR(holds & HOLDS_LONG, nr);

		all_hold |= holds;
		if (rank > most) {
			most = rank;
			best = member.addr;
		}
	}
	return all_hold & HOLDS_POINTER ? NULL : best;
}

static int add_member(struct planner *planner, const char *name, struct fetch_operand *operand,
		      const char *format)
{
	struct member member = { name, .bit_offset = operand->bit_offset };
	const char *enumeration = conventional_enum(name);

	if (!describe_type(planner, &operand->type, name, &member.type))
		return fail("it is %s; name a single number or pointer, such as %s[0]",
			    member.type.name, name);
	member.type.bits = operand->bit_size ?: member.type.bits;
	if (operand->bit_offset + member.type.bits > 8ULL * planner->trace->struct_size ||
	    operand->bit_offset % 8 + member.type.bits > 64)
		return fail("it does not lie within the struct");
	if (apply_format(format, &member.type, &enumeration))
		return -1;
	vec_push(&planner->trace->members, member);
	vec_push(&planner->enums, member.type.set ? NULL : enumeration);
	return 0;
}

/* Locks change all the time, and would drown out the other members' changes. */
static bool is_lock(Dwarf_Die *bare)
{
	return die_is_named(bare, "spinlock") || die_is_named(bare, "raw_spinlock") ||
	       die_is_named(bare, "qrwlock");
}

/* A nested member, reached from the traced struct or from a member that the user named. */
struct member_path {
	const char *name;
	bool is_named_whole; /* @name names this member itself, not the struct around it */
	bool keeps_secrets; /* the member lies in a secret that the user named */
	Dwarf_Die owner; /* the innermost enclosing type that has a name */
	u32 depth;
};

static bool hides_member(struct planner *planner, const struct member_path *at, Dwarf_Die *member,
			 struct fetch_operand *operand, const char *name)
{
	Dwarf_Die owner = at->owner;
	u32 holds = 0;

	if (at->keeps_secrets || !count_numbers(&operand->type, &holds, 0) ||
	    !(is_secret_type(&owner) || is_secret(dwarf_diename(member), &operand->type, &owner)))
		return false;
	planner_omit_secret(planner, name);
	return true;
}

/* Adds every number within @outer to the captured members, but for locks and secrets. */
static void add_numbers(struct planner *planner, struct member_path at, struct fetch_operand *outer)
{
	u32 holds = 0, nr = count_numbers(&outer->type, &holds, 0);
	bool is_union, is_wrapper;
	Dwarf_Die bare;
	void *chosen;

	if (!is_aggregate(&outer->type, &bare)) {
		if (nr)
			add_member(planner, at.name, outer, NULL);
		return;
	}
	if (at.depth == MAX_NESTING || (is_lock(&bare) && !planner->request->members.nr))
		return;
	/* A wrapper such as atomic_t holds one number, whose own name adds nothing. */
	is_wrapper = at.is_named_whole && nr == 1 && !(holds & HOLDS_POINTER);
	if (dwarf_diename(&outer->type) || dwarf_diename(&bare))
		at.owner = outer->type;
	is_union = dwarf_tag(&bare) == DW_TAG_union_type;
	chosen = is_union ? best_union_member(&bare) : NULL;
	for_each_child(member, &bare) {
		struct fetch_operand inner = { .bit_offset = outer->bit_offset +
							     member_bit_offset(&member),
					       .bit_size = die_number(&member, DW_AT_bit_size, 0) };
		const char *own = is_wrapper ? NULL : dwarf_diename(&member);
		struct member_path next = at;

		if ((is_union && member.addr != chosen) || !die_type(&member, &inner.type))
			continue;
		if (own)
			next.name = internf("%s%s%s", at.name, *at.name ? "." : "", own);
		next.is_named_whole = own || is_wrapper;
		next.depth++;
		if (!hides_member(planner, &at, &member, &inner, next.name))
			add_numbers(planner, next, &inner);
	}
}

static int add_chosen(struct planner *planner, Dwarf_Die *structure, const char *text)
{
	const char *format, *name = cut_format(text, &format), *rest = name;
	const char *last = strrchr(name, '.');
	struct fetch_operand operand = { *structure };
	u32 before = planner->trace->members.nr;
	Dwarf_Die bare;

	do {
		if (take_member(&rest, &operand))
			return -1;
	} while (*rest);
	if (is_aggregate(&operand.type, &bare) && !format)
		add_numbers(planner,
			    (struct member_path){
				    name, true,
				    is_secret(last ? last + 1 : name, &operand.type, structure),
				    *structure },
			    &operand);
	return planner->trace->members.nr > before ? 0 :
						     add_member(planner, name, &operand, format);
}

static int add_struct(struct planner *planner, Dwarf_Die *structure)
{
	struct trace *trace = planner->trace;

	if (die_size(structure) - 1 >= MAX_STRUCT_SIZE)
		return fail("struct %s is empty, or too large", trace->structure);
	trace->struct_size = die_size(structure);
	add_layout(trace, structure);
	vec_for_each(text, &planner->request->members)
		if (add_chosen(planner, structure, *text))
			return fail("--members %s: %s", *text, last_error());
	if (!planner->request->members.nr)
		add_numbers(planner, (struct member_path){ "", .owner = *structure },
			    &(struct fetch_operand){ *structure });
	if (!trace->members.nr && planner->secrets.nr)
		return fail(
			"the numbers of struct %s may all be secret; to capture one, name it with --members: %s",
			trace->structure, join(&planner->secrets, ", "));
	if (!trace->members.nr)
		return fail("struct %s holds no numbers; name its pointers with --members",
			    trace->structure);
	return 0;
}

/*
 * Plans the members once @structure is a definition. Is called for each function that takes the
 * struct, since each unit describes only the enums that it uses.
 */
int plan_struct(struct planner *planner, Dwarf_Die *structure)
{
	struct trace *trace = planner->trace;
	Dwarf_Die unit;
	u32 nr;

	if (!trace->struct_size && !dwarf_hasattr(structure, DW_AT_declaration) &&
	    add_struct(planner, structure))
		return -1;
	dwarf_diecu(structure, &unit, NULL, NULL);
	nr = planner->found.keys.nr;
	if (!trace->struct_size ||
	    keymap_add(&planner->found, KEY(0, planner->object, dwarf_dieoffset(&unit))) != nr)
		return 0;
	for (u32 i = 0; i < trace->members.nr; i++) {
		struct value_type *type = &trace->members.at[i].type;

		if (planner->enums.at[i])
			type->set = find_constants(planner, &unit, planner->enums.at[i], NULL);
		if (type->set)
			planner->enums.at[i] = NULL;
	}
	return 0;
}
