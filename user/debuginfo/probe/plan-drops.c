// SPDX-License-Identifier: GPL-2.0-only
#include "debuginfo/probe/plan-drops.h"
#include "debuginfo/probe/value-types.h"
#include "debuginfo/symbol-lookup.h"
#include "util/error.h"
#include "util/intern.h"

/* Returns the function that frees a dropped packet, which Linux 6.11 renamed; or NULL. */
static const struct elf_symbol *find_dropper(struct debug_file *file)
{
	return debug_file_symbol_near(file, "sk_skb_reason_drop", 0) ?:
		       debug_file_symbol_near(file, "kfree_skb_reason", 0);
}

/* Returns the set of constants for the reasons, or 0. */
static u32 add_reasons(struct planner *planner, const struct elf_symbol *dropper)
{
	__cleanup(memory_unit_close) struct memory_unit btf = {};
	const struct debug_file *file = planner->file;
	u32 symbol = dropper - file->symbols.at;
	Dwarf_Die unit;

	if (file->dwarf &&
	    unit_root_die(file->dwarf, planner_unit_at(planner, dropper->address), &unit))
		return find_constants(planner, &unit, "skb_drop_reason", NULL);
	if (!file->dwarf && planner_open_btf(planner, &(index_list){ &symbol, 1, 1 }, &btf))
		return find_constants(planner, &btf.root, "skb_drop_reason", NULL);
	return 0;
}

/* The planner's file is the kernel's. The variables have no ops, since the module reads the packet. */
int plan_drops(struct planner *planner)
{
	static const struct variable variables[NR_DROP_VARIABLES] = {
		[DROP_REASON] = { "reason",
				  .type = { "enum skb_drop_reason", CLASS_UNSIGNED, 32 } },
		[DROP_DEVICE] = { "device", .type = { "char *", CLASS_STRING, 64 } },
		[DROP_PROTOCOL] = { "protocol", .type = { "char *", CLASS_STRING, 64 } },
		[DROP_SOURCE] = { "source", .type = { "char *", CLASS_STRING, 64 } },
		[DROP_DESTINATION] = { "destination", .type = { "char *", CLASS_STRING, 64 } },
		[DROP_LENGTH] = { "length", .type = { "unsigned int", CLASS_UNSIGNED, 32 } },
	};
	const struct elf_symbol *dropper = find_dropper(planner->file);

	if (!dropper)
		return fail("--drops needs a kernel with networking, of Linux 5.17 or later");
	planner_add_point(planner, KMAG_POINT_DROP, dropper, dropper->address);
	for (int i = 0; i < NR_DROP_VARIABLES; i++) {
		struct variable variable = variables[i];

		variable.name = intern(variable.name);
		variable.type.name = intern(variable.type.name);
		variable.type.set = i == DROP_REASON ? add_reasons(planner, dropper) : 0;
		planner_add_variable(planner, variable);
	}
	return 0;
}
